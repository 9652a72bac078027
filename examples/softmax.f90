! The softmax of each column of a table, through iso_c_binding.
program softmax
    use, intrinsic :: iso_c_binding
    implicit none

    integer(c_int), parameter :: wf_ok = 0, wf_f64 = 12

    type, bind(c) :: wf_array
        integer(c_int64_t) :: tag, bits
    end type

    type, bind(c) :: wf_shape
        integer(c_int64_t) :: rank, extents(16)
    end type

    interface
        type(c_ptr) function wf_open(device) bind(c)
            import
            type(c_ptr), value :: device
        end function

        type(wf_array) function wf_wrap(context, dtype, extents, elements) bind(c)
            import
            type(c_ptr), value :: context, elements
            integer(c_int), value :: dtype
            type(wf_shape), value :: extents
        end function

        type(wf_array) function wf_expr(context, formula, value_count, names, values) bind(c)
            import
            type(c_ptr), value :: context, names
            character(kind=c_char), intent(in) :: formula(*)
            integer(c_size_t), value :: value_count
            type(wf_array), intent(in) :: values(*)
        end function

        integer(c_int) function wf_read(array, destination, bytes) bind(c)
            import
            type(wf_array), value :: array
            type(c_ptr), value :: destination
            integer(c_size_t), value :: bytes
        end function

        type(c_ptr) function wf_last_error() bind(c)
            import
        end function

        subroutine wf_close(context) bind(c)
            import
            type(c_ptr), value :: context
        end subroutine

        subroutine puts(text) bind(c)
            import
            type(c_ptr), value :: text
        end subroutine
    end interface

    character(*), parameter :: formula = &
        'e = exp($1 - max($1, axis=1, keepdims=True)); e / sum(e, axis=1, keepdims=True)'
    real(c_double), target :: table(3, 2) = reshape([1, 2, 3, 4, 4, 4], [3, 2]), shares(3, 2)
    type(c_ptr) :: context
    type(wf_shape) :: extents
    type(wf_array) :: x, y

    ! Weft is row-major, so it sees the extents in reverse, and each column as a row.
    extents = wf_shape(2, 0)
    extents%extents(1:2) = [size(table, 2), size(table, 1)]

    context = wf_open(c_null_ptr)
    x = wf_wrap(context, wf_f64, extents, c_loc(table))
    y = wf_expr(context, formula // c_null_char, 1_c_size_t, c_null_ptr, [x])
    if (wf_read(y, c_loc(shares), c_sizeof(shares)) /= wf_ok) then
        call puts(wf_last_error())
        error stop
    end if
    call wf_close(context)
    print '(f6.4, 1x, f6.4, 1x, f6.4)', shares
end program
