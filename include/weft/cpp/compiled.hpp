/* Part of weft.hpp: compiled functions, and loops over them. */
#ifndef WEFT_CPP_COMPILED_HPP
#define WEFT_CPP_COMPILED_HPP

#include "functions.hpp"

namespace weft
{

inline array placeholder(wf_context *where, wf_dtype dtype, const shape &extents)
{
    return array::adopt(wf_placeholder(where, dtype, extents));
}

/* It never changes, and is cheap to copy. It must not outlive its context. */
class function
{
  public:
    /* Takes over what wf_compile or wf_function_make gave. */
    explicit function(wf_function *made) : made_(made, wf_function_release)
    {
        if (!made)
            throw error(wf_call(nullptr, nullptr, nullptr));
    }
    /* From a graph that was built on the placeholders. */
    function(const std::vector<array> &placeholders, const std::vector<array> &results)
        : function(wf_function_make(placeholders.size(), detail::handles(placeholders).data(),
                                    results.size(), detail::handles(results).data()))
    {
    }
    operator wf_function *() const noexcept
    {
        return made_.get();
    }

    size_t argument_count() const
    {
        return static_cast<size_t>(
            detail::checked(wf_function_argument_count(*this), WF_ERROR_ARGUMENT));
    }
    size_t result_count() const
    {
        return static_cast<size_t>(
            detail::checked(wf_function_result_count(*this), WF_ERROR_ARGUMENT));
    }
    /* A placeholder with the result's type and shape. */
    array result(size_t position = 0) const
    {
        return array::adopt(wf_function_result(*this, position));
    }
    std::string inspect(wf_format format) const
    {
        const detail::scope temporaries;
        return wf_function_inspect(*this, format);
    }

    /* As wf_function_export. */
    std::string to_c(const std::string &name = "weft_formula") const
    {
        const detail::scope temporaries;
        wf_status status = WF_OK;
        const char *file = wf_function_export(*this, name.c_str(), &status);
        check(status);
        return file;
    }

    /* f.call({out}, {in, &gain}), on memory as wf_call takes it. */
    void call(std::initializer_list<void *> results,
              std::initializer_list<const void *> arguments) const
    {
        require_count("results", results.size(), result_count());
        require_count("arguments", arguments.size(), argument_count());
        check(wf_call(*this, results.begin(), arguments.begin()));
    }

    /* Every result, lazily. */
    std::vector<array> apply(const std::vector<array> &arguments) const
    {
        require_count("arguments", arguments.size(), argument_count());
        return detail::results(result_count(), [&](wf_array *results) {
            return wf_apply(*this, results, detail::handles(arguments).data());
        });
    }
    /* The same for a function with one result. */
    template <typename... Arguments> array operator()(const Arguments &...arguments) const
    {
        require_count("results", 1, result_count());
        return apply(std::vector<array>{array(arguments)...})[0];
    }

  private:
    static void require_count(const char *what, size_t given, size_t wanted)
    {
        if (given == wanted)
            return;
        const std::string message = "the function's count of " + std::string(what) + " is " +
                                    std::to_string(wanted) + ", not " + std::to_string(given);
        wf_check(wf_fail(message.c_str()));
        throw error(WF_ERROR_ARGUMENT);
    }

    std::shared_ptr<wf_function> made_;
};

/* compile("a * x", {{"a", 2.0}, {"x", x}}) takes its arguments in that order. */
inline function compile(wf_context *where, const std::string &formula,
                        const std::vector<std::pair<std::string, array>> &models = {})
{
    const detail::bindings split(models);
    return function(wf_compile(where, formula.c_str(), split.values.size(), split.names.data(),
                               split.values.data()));
}
inline function compile(const std::string &formula,
                        const std::vector<std::pair<std::string, array>> &models)
{
    return compile(nullptr, formula, models);
}

inline std::vector<array> loop(const function &body, int64_t trips,
                               const std::vector<array> &arguments)
{
    return detail::results(body.result_count(), [&](wf_array *results) {
        return wf_loop(body, trips, results, arguments.size(), detail::handles(arguments).data());
    });
}
inline std::vector<array> loop_while(const function &condition, const function &body,
                                     const std::vector<array> &arguments)
{
    return detail::results(body.result_count(), [&](wf_array *results) {
        return wf_loop_while(condition, body, results, arguments.size(),
                             detail::handles(arguments).data());
    });
}

/* `run` must not throw. */
inline std::vector<array> external(wf_external_function *run, void *user,
                                   const std::vector<array> &models,
                                   const std::vector<array> &arguments)
{
    return detail::results(models.size(), [&](wf_array *results) {
        return wf_external(run, user, models.size(), results, detail::handles(models).data(),
                           arguments.size(), detail::handles(arguments).data());
    });
}

} // namespace weft

#endif
