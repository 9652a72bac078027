/* Part of weft.hpp: errors, contexts and the array type. */
#ifndef WEFT_CPP_ARRAY_HPP
#define WEFT_CPP_ARRAY_HPP

#include "../weft.h"

#include <complex>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace weft
{

class error : public std::runtime_error
{
  public:
    /* Takes its message from wf_last_error. */
    explicit error(wf_status cause) : std::runtime_error(wf_last_error()), status_(cause)
    {
    }
    wf_status status() const noexcept
    {
        return status_;
    }

  private:
    wf_status status_;
};

inline void check(wf_status status)
{
    if (status != WF_OK)
        throw error(status);
}

template <typename Element> constexpr wf_dtype dtype_of()
{
    using plain = std::remove_cv_t<Element>;
    constexpr bool is_complex =
        std::is_same_v<plain, std::complex<float>> || std::is_same_v<plain, std::complex<double>>;
    static_assert(is_complex || (std::is_integral_v<plain> && sizeof(plain) <= 8) ||
                      std::is_same_v<plain, float> || std::is_same_v<plain, double>,
                  "give this type as a wf_dtype, if Weft has it");
    constexpr int step = sizeof(Element) == 8 ? 3 : sizeof(Element) / 2;
    if constexpr (std::is_same_v<plain, bool>)
        return WF_BOOL;
    else if constexpr (is_complex)
        return sizeof(Element) == 8 ? WF_C64 : WF_C128;
    else if constexpr (std::is_floating_point_v<Element>)
        return sizeof(Element) == 4 ? WF_F32 : WF_F64;
    else
        return static_cast<wf_dtype>((std::is_signed_v<Element> ? WF_I8 : WF_U8) + step);
}

namespace detail
{
/* Neither floats nor bool, so that max(x, 0.5) and sum(x, true) do not name an axis. */
template <typename Value>
constexpr bool is_integer = std::is_integral_v<Value> && !std::is_same_v<Value, bool>;
template <typename... Values> using if_integers = std::enable_if_t<(is_integer<Values> && ...)>;

/* For the C queries that give a negative number on failure. */
template <typename Number> Number checked(Number answer, wf_status cause)
{
    if (answer < 0)
        throw error(cause);
    return answer;
}

struct scope {
    wf_scope open = wf_scope_begin();
    scope() = default;
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;
    ~scope()
    {
        wf_scope_end(open);
    }
};
} // namespace detail

/* {rows, columns}, or {} for rank 0. */
struct shape : wf_shape {
    shape(const wf_shape &other) : wf_shape(other)
    {
    }
    template <typename... Extents, typename = detail::if_integers<Extents...>>
    shape(Extents... listed) : wf_shape(WF_SHAPE(listed...))
    {
    }

    friend bool operator==(const shape &left, const shape &right)
    {
        bool same = left.rank == right.rank;
        for (int axis = 0; same && axis < left.rank && axis < WF_MAX_RANK; axis++)
            same = left.extents[axis] == right.extents[axis];
        return same;
    }
    friend bool operator!=(const shape &left, const shape &right)
    {
        return !(left == right);
    }
};

/* 1, or {0, -1}; or all_axes. */
struct axes : wf_axes {
    axes(const wf_axes &other) : wf_axes(other)
    {
    }
    template <typename First, typename... Axes, typename = detail::if_integers<First, Axes...>>
    axes(First first, Axes... rest) : wf_axes(WF_AXES(first, rest...))
    {
    }
};
inline constexpr wf_axes all_axes = {-1, {}};

/* One item of a subscript: a position, range(...), whole, new_axis or ellipsis. */
struct subscript : wf_index {
    subscript(const wf_index &other) : wf_index(other)
    {
    }
    template <typename Position, typename = detail::if_integers<Position>>
    subscript(Position position) : wf_index(WF_AT(static_cast<int64_t>(position)))
    {
    }
};
/* start:stop:step. WF_NONE leaves one out. */
constexpr wf_index range(int64_t start, int64_t stop, int64_t step = 1)
{
    return {WF_INDEX_RANGE, start, stop, step};
}
inline constexpr wf_index whole = range(WF_NONE, WF_NONE), new_axis = {WF_INDEX_NEW_AXIS, 0, 0, 0},
                          ellipsis = {WF_INDEX_ELLIPSIS, 0, 0, 0};

/* Closes when it is destroyed. Its arrays may outlive it, but using one then throws. */
class context
{
  public:
    context() : context(wf_open(nullptr))
    {
    }
    /* As in wf_open, a null pointer is the default device. */
    explicit context(const char *device) : context(wf_open(device))
    {
    }
    explicit context(const std::string &device) : context(device.c_str())
    {
    }
    /* Takes over what wf_cuda_open, wf_opencl_open or wf_mpi_open gave. */
    explicit context(wf_context *opened) : open_(opened, wf_close)
    {
        if (!opened)
            throw error(wf_sync(nullptr));
    }
    operator wf_context *() const noexcept
    {
        return open_.get();
    }

    void sync() const
    {
        check(wf_sync(*this));
    }
    void set(wf_option option, int64_t value) const
    {
        check(wf_set(*this, option, value));
    }
    int64_t get(wf_option option) const
    {
        return detail::checked(wf_get(*this, option), WF_ERROR_ARGUMENT);
    }
    int64_t count(wf_counter counter) const
    {
        return detail::checked(wf_count(*this, counter), WF_ERROR_ARGUMENT);
    }
    wf_backend backend() const noexcept
    {
        return wf_context_backend(*this);
    }
    int device() const noexcept
    {
        return wf_context_device(*this);
    }
    std::string name() const
    {
        return open_ ? wf_context_name(*this) : "";
    }

  private:
    std::unique_ptr<wf_context, void (*)(wf_context *)> open_;
};

/* An immutable array or a weak scalar, cheap to copy. By default, "no array". Holding one does not
 * ask for it to be stored, so named arrays fuse as temporaries do; see keep. No operation changes
 * its operands, so to discard a result is a mistake. */
class [[nodiscard]] array
{
  public:
    array() = default;
    array(const array &) = default;
    /* Leaves "no array". */
    array(array &&other) noexcept
        : handle_(std::exchange(other.handle_, wf_array{})), leases_(std::move(other.leases_))
    {
    }
    /* Only to a variable: x(0) = 1 could not change x. See set_slice. */
    array &operator=(array other) &noexcept
    {
        std::swap(handle_, other.handle_);
        leases_.swap(other.leases_);
        return *this;
    }
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
    array(Number weak) : handle_(WF_DETAIL_VALUE(weak))
    {
    }
    template <typename Real>
    array(const std::complex<Real> &weak) : handle_(wf_complex(weak.real(), weak.imag()))
    {
    }

    /* Takes over a new handle from a C function. */
    static array adopt(wf_array fresh)
    {
        return own(fresh, wf_hold(fresh), false);
    }
    /* The same array as a handle that stays the caller's. */
    static array share(wf_array handle)
    {
        return own(wf_array{}, wf_hold(handle), false);
    }
    /* adopt, for wf_wrap's handle, which must live for as long as the memory is borrowed. */
    static array adopt_wrapped(wf_array fresh)
    {
        return own(fresh, wf_hold(fresh), true);
    }
    /* The same values, stored if a kernel computes them anyway. */
    array keep() const
    {
        return own(wf_array{}, wf_keep(handle_), false);
    }

    /* Valid while this array, or a copy of it, lives. */
    operator wf_array() const noexcept
    {
        return handle_;
    }

    wf_dtype dtype() const
    {
        return wf_dtype_of(valid());
    }
    weft::shape shape() const
    {
        return wf_shape_of(valid());
    }
    int rank() const
    {
        return wf_rank(valid());
    }
    int64_t extent(int axis) const
    {
        return detail::checked(wf_extent(valid(), axis), WF_ERROR_ARGUMENT);
    }
    int64_t size() const
    {
        return wf_size(valid());
    }
    int64_t bytes() const
    {
        return wf_bytes(valid());
    }
    wf_backend backend() const
    {
        return wf_array_backend(valid());
    }
    int device() const
    {
        return wf_array_device(valid());
    }

    /* a[1:-1, 0] is a(range(1, -1), 0). */
    template <typename... Items> array operator()(const Items &...items) const
    {
        return adopt(WF_SLICE(handle_, subscript(items)...));
    }

    void read(void *destination, size_t size_in_bytes) const
    {
        check(wf_read(handle_, destination, size_in_bytes));
    }

    /* These two convert as astype does. For bool, ask for a vector of uint8_t. */
    template <typename Element> std::vector<Element> to_vector() const
    {
        std::vector<Element> elements(static_cast<size_t>(size()));
        as<Element>().read(elements.data(), elements.size() * sizeof(Element));
        return elements;
    }
    template <typename Element> Element item() const
    {
        Element only{};
        as<Element>().read(&only, sizeof only);
        return only;
    }

  private:
    /* Ends its handle when it goes. */
    struct lease {
        wf_array handle;
        explicit lease(wf_array owned) : handle(owned)
        {
        }
        lease(lease &&other) noexcept : handle(std::exchange(other.handle, wf_array{}))
        {
        }
        lease &operator=(lease &&) = delete;
        ~lease()
        {
            wf_release(handle);
        }
    };

    static array own(wf_array fresh, wf_array held, bool fresh_stays)
    {
        lease first(fresh), second(held);
        check(wf_check(held));
        array made;
        made.handle_ = held;
        /* A pair ends its second member first, so wrapped memory is not copied for its sake. */
        made.leases_ = std::make_shared<std::pair<lease, lease>>(
            fresh_stays ? std::move(first) : lease(wf_array{}), std::move(second));
        return made;
    }

    wf_array valid() const
    {
        check(wf_check(handle_));
        return handle_;
    }

    template <typename Element> array as() const
    {
        return dtype() == dtype_of<Element>() ? *this
                                              : adopt(wf_astype(handle_, dtype_of<Element>()));
    }

    wf_array handle_{};
    std::shared_ptr<void> leases_;
};

} // namespace weft

#endif
