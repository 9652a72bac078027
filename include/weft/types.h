/* The values that cross the interface: handles, element types, shapes and errors.
 * No struct here will grow, and no enum value will move. */
#ifndef WEFT_TYPES_H
#define WEFT_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WF_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C++" {
#include <initializer_list>
}
#define WF_BEGIN_DECLARATIONS extern "C" {
#define WF_END_DECLARATIONS }
#else
#define WF_BEGIN_DECLARATIONS
#define WF_END_DECLARATIONS
#endif

/* Expands to two arguments: how many values follow `type`, and a pointer to them that lasts for
 * the call. Each value is evaluated once. */
#ifdef __cplusplus
#define WF_DETAIL_LIST(type, ...) \
    sizeof(wf_detail::count(__VA_ARGS__)), std::initializer_list<type>{__VA_ARGS__}.begin()
#else
/* Braces would take bare numbers for a struct's fields, so the first sixteen values also go to a
 * call that is never made. */
#define WF_DETAIL_SIXTEEN(x) x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x
#define WF_DETAIL_LIST(type, ...)                                                            \
    sizeof((const type[]){__VA_ARGS__}) / sizeof(((type(*)(WF_DETAIL_SIXTEEN(type), ...))0)( \
                                              __VA_ARGS__, WF_DETAIL_SIXTEEN((type){0}))),   \
        ((const type[]){__VA_ARGS__})
#endif

/* The same for integers of any type, of which there may be none. */
#ifdef __cplusplus
#define WF_DETAIL_INTEGERS(...)                                     \
    sizeof(wf_detail::integers(__VA_ARGS__)) / sizeof(int64_t) - 1, \
        wf_detail::integers(__VA_ARGS__).values
#else
#define WF_DETAIL_INTEGERS(...)                                      \
    sizeof((const int64_t[]){0, __VA_ARGS__}) / sizeof(int64_t) - 1, \
        ((const int64_t[]){0, __VA_ARGS__}) + 1
#endif

#ifdef __cplusplus
extern "C++" {
namespace wf_detail
{
template <typename... Values> char (&count(const Values &...))[sizeof...(Values)];
template <size_t Count> struct integer_list {
    int64_t values[Count + 1];
};
template <typename... Values> integer_list<sizeof...(Values)> integers(Values... values)
{
    return {{static_cast<int64_t>(values)..., 0}};
}
} // namespace wf_detail
}
#endif

WF_BEGIN_DECLARATIONS

/* One device, with its memory, kernels and options. */
typedef struct wf_context wf_context;

/* A handle to an immutable array, a weak scalar, or an error. All zero means "no array".
 * Using a handle that has ended is an error, never a crash. The fields are private. */
typedef struct wf_array {
    uint64_t tag;
    uint64_t bits;
} wf_array;

typedef enum wf_status {
    WF_OK = 0,
    WF_ERROR_ARGUMENT = 1,    /* a bad axis, index, count, option or value */
    WF_ERROR_SHAPE = 2,       /* shapes that do not fit together */
    WF_ERROR_TYPE = 3,        /* an operation that the element type does not have */
    WF_ERROR_HANDLE = 4,      /* a zero or ended handle or scope, or mixed contexts */
    WF_ERROR_FORMULA = 5,     /* a formula that does not parse, or names what is not there */
    WF_ERROR_FILE = 6,        /* a file that cannot be read or written, or is damaged */
    WF_ERROR_MEMORY = 7,      /* host or device memory, or WF_OPT_MEMORY_LIMIT, ran out */
    WF_ERROR_LIMIT = 8,       /* past a stated limit */
    WF_ERROR_UNAVAILABLE = 9, /* a device, library or capability that is not there */
    WF_ERROR_COMPILE = 10,    /* the message carries the compiler's log */
    WF_ERROR_DEVICE = 11,     /* the driver reported a failure */
    WF_ERROR_USER = 12,       /* made by wf_fail */
    WF_ERROR_SPLIT = 13       /* what an array that is split between MPI ranks cannot do */
} wf_status;

typedef enum wf_dtype {
    WF_NO_DTYPE = -1, /* what a query gives for an error; where a call allows it, "choose for me" */
    WF_BOOL = 0,      /* one byte; any value but 0 is true */
    WF_I8 = 1,
    WF_I16 = 2,
    WF_I32 = 3,
    WF_I64 = 4,
    WF_U8 = 5,
    WF_U16 = 6,
    WF_U32 = 7,
    WF_U64 = 8,
    WF_F16 = 9,
    WF_BF16 = 10,
    WF_F32 = 11,
    WF_F64 = 12,
    WF_C64 = 13, /* a float32 for the real part, and then one for the imaginary part */
    WF_C128 = 14
} wf_dtype;

#define WF_MAX_RANK 16

/* Extents, outermost first. Rank 0 and extents of 0 are ordinary. */
typedef struct wf_shape {
    int64_t rank;
    int64_t extents[WF_MAX_RANK];
} wf_shape;

/* A list of axes. Negative ones count from the end. */
typedef struct wf_axes {
    int64_t count; /* -1 for every axis */
    int64_t axes[WF_MAX_RANK];
} wf_axes;

/* WF_SHAPE(rows, columns), WF_SHAPE() for rank 0; WF_AXES(0, -1), WF_ALL_AXES.
 * A list longer than WF_MAX_RANK is refused by the call that receives it. */
#define WF_SHAPE(...) wf_shape_make(WF_DETAIL_INTEGERS(__VA_ARGS__))
#define WF_AXES(...) wf_axes_make(WF_DETAIL_INTEGERS(__VA_ARGS__))
#define WF_ALL_AXES wf_axes_all()
WF_API wf_shape wf_shape_make(size_t rank, const int64_t *extents);
WF_API wf_axes wf_axes_make(size_t count, const int64_t *axes);
WF_API wf_axes wf_axes_all(void);

/* NumPy's name ("float32") and the bytes per element; "invalid" and 0 for any other value. */
WF_API const char *wf_dtype_name(wf_dtype dtype);
WF_API size_t wf_dtype_size(wf_dtype dtype);
/* Takes NumPy's names and the short ones ("f32", "bf16", "u8": the number counts bits). */
WF_API wf_dtype wf_dtype_from_name(const char *name);

/* A failed operation gives an error array, which flows through later operations as NaN does.
 * wf_check, and every call that returns wf_status, reports its first failure and puts the
 * message in wf_last_error. An error array needs no release. */
WF_API wf_status wf_check(wf_array array);
/* The calling thread's latest message; "" before any. Valid until its next call into Weft. */
WF_API const char *wf_last_error(void);
/* An error array that carries a copy of `message`. */
WF_API wf_array wf_fail(const char *message);

WF_END_DECLARATIONS

#endif
