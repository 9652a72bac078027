<abi-corpus version='2.1' soname='libweft.so.0'>
  <elf-function-symbols>
    <elf-symbol name='wf_abs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_acos' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_acosh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_add' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_all' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_allclose' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_angle' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_any' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_apply' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_arange' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_argmax' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_argmin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_argsort' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_array_backend' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_array_device' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_asin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_asinh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_assign' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_astype' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_atan' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_atan2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_atanh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_axes_all' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_axes_make' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_backend_check' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_backend_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_backend_mask' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_backend_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_bincount' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_bitwise_and' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_bitwise_invert' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_bitwise_left_shift' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_bitwise_or' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_bitwise_right_shift' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_bitwise_xor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_bool' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_broadcast_arrays' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_broadcast_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_bytes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cache_clear' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cache_folder' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cache_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_call' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cbrt' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_ceil' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_check' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_clip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_close' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_column_stack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_compile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_complex' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_complex_from' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_concat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_conj' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_context_backend' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_context_device' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_context_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_context_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_convolve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_copy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_copy_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_copysign' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_corrcoef' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_correlate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cos' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cosh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_count_nonzero' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cov' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cross' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_csr_matmul' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cuda_eval_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cuda_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cuda_pointer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cuda_stream' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cuda_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cumulative_max' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cumulative_min' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cumulative_prod' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_cumulative_sum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_default_device' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_detail_compile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_detail_expr' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_detail_exprs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_device_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_device_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_device_model' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_device_timing' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_diag' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_diagonal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_diff' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_div' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_dstack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_dtype_from_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_dtype_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_dtype_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_dtype_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_einsum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_equal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_erf' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_erfc' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_eval' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_exp' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_exp2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_expand_dims' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_expm1' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_export_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_expr' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_expr_result_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_exprs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_extent' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_external' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_eye' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fail' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_fft' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_fftfreq' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_fftn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_fftshift' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_hfft' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_ifft' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_ifftn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_ifftshift' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_ihfft' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_irfft' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_irfftn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_rfft' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_rfftfreq' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fft_rfftn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_flatnonzero' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_flip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_floor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_floor_divide' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fma' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fmax' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fmin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_fmod' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_from_dlpack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_from_dlpack_legacy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_from_host' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_full' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_function_argument_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_function_export' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_function_inspect' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_function_make' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_function_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_function_result' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_function_result_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_grad' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_gradient' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_greater' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_greater_equal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_histogram' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_histogram_bin_edges' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_hold' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_host_pointer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_host_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_hstack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_hypot' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_imag_part' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_index_make' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_inspect' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_int' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_interp' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_is_no_array' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_is_weak' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_isclose' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_isfinite' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_isin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_isinf' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_isnan' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_keep' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_last_error' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_less' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_less_equal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_lgamma' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_cholesky' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_det' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_eig' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_eigh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_eigvals' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_eigvalsh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_inv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_lstsq' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_matrix_norm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_matrix_power' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_matrix_rank' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_norm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_pinv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_qr' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_slogdet' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_solve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_svd' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_svdvals' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linalg_vector_norm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linspace' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_linspace_between' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_load_npy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_load_npy_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_log' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_log10' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_log1p' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_log2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_logaddexp' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_logical_and' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_logical_not' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_logical_or' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_logical_xor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_loop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_loop_while' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_matmul' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_matrix_transpose' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_max' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_maximum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mean' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_median' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_meshgrid' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_min' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_minimum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_mul' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nan_to_num' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanargmax' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanargmin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanmax' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanmean' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanmedian' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanmin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanprod' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanquantile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanstd' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nansum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nanvar' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_negative' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nextafter' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_no_array' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_nonzero' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_not_equal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_ones' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_opencl_eval_into' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_opencl_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_opencl_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_opencl_queue' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_opencl_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_outer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_pad' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_permute_dims' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_philox_high' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_philox_low' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_placeholder' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_positive' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_pow' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_private_seam' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_prod' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_profile_clear' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_profile_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_profile_formula' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_profile_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_quantile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_random_integers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_random_normal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_random_uniform' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_rank' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_read_int' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_read_many' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_read_real' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_real' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_real_part' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_reciprocal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_remainder' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_repeat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_reshape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_roll' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_round' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_round_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_rsqrt' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_save_npy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_scatter' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_scatter_along_axis' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_scope_begin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_scope_end' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_scope_return' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_searchsorted' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_segment_sum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_set_default_device' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_set_mask' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_set_slice' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_shape_make' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_shape_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sigmoid' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sign' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_signbit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sinh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_slice' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sliding_window_view' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sort' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sqrt' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_square' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_squeeze' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_stack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_std' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_stop_gradient' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sub' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_sync' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_take' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_take_along_axis' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_take_mask' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_tan' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_tanh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_tensordot' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_tgamma' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_tile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_to_dlpack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_to_dlpack_legacy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_top_k' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_trace' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_transpose' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_tril' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_triu' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_trunc' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_uint' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_unique' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_unstack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_var' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_variable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_vecdot' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_version_string' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_view_as' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_vjp' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_vstack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_vulkan_pointer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_where' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='wf_zeros' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='dtype.c' language='LANG_C11'>
    <enum-decl name='wf_dtype' id='9a770182'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_NO_DTYPE' value='-1'/>
      <enumerator name='WF_BOOL' value='0'/>
      <enumerator name='WF_I8' value='1'/>
      <enumerator name='WF_I16' value='2'/>
      <enumerator name='WF_I32' value='3'/>
      <enumerator name='WF_I64' value='4'/>
      <enumerator name='WF_U8' value='5'/>
      <enumerator name='WF_U16' value='6'/>
      <enumerator name='WF_U32' value='7'/>
      <enumerator name='WF_U64' value='8'/>
      <enumerator name='WF_F16' value='9'/>
      <enumerator name='WF_BF16' value='10'/>
      <enumerator name='WF_F32' value='11'/>
      <enumerator name='WF_F64' value='12'/>
      <enumerator name='WF_C64' value='13'/>
      <enumerator name='WF_C128' value='14'/>
    </enum-decl>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='wf_dtype' type-id='9a770182' id='85345fbe'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <function-decl name='wf_dtype_name' mangled-name='wf_dtype_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_dtype_name'>
      <parameter type-id='85345fbe'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='wf_dtype_size' mangled-name='wf_dtype_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_dtype_size'>
      <parameter type-id='85345fbe'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='wf_dtype_from_name' mangled-name='wf_dtype_from_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_dtype_from_name'>
      <parameter type-id='80f4b756'/>
      <return type-id='85345fbe'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='dlpack.c' language='LANG_C11'>
    <pointer-type-def type-id='4572a18f' size-in-bits='64' id='3cfca5d7'/>
    <pointer-type-def type-id='3cfca5d7' size-in-bits='64' id='feb94d47'/>
    <pointer-type-def type-id='9089c088' size-in-bits='64' id='2e154b9e'/>
    <pointer-type-def type-id='2e154b9e' size-in-bits='64' id='3f862c5c'/>
    <class-decl name='context_hooks' is-struct='yes' visibility='default' is-declaration-only='yes' id='c241d7ff'/>
    <class-decl name='node' is-struct='yes' visibility='default' is-declaration-only='yes' id='f1520055'/>
    <class-decl name='trace_root' is-struct='yes' visibility='default' is-declaration-only='yes' id='d31d5f97'/>
    <function-decl name='wf_from_dlpack' mangled-name='wf_from_dlpack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_from_dlpack'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='2e154b9e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_from_dlpack_legacy' mangled-name='wf_from_dlpack_legacy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_from_dlpack_legacy'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='3cfca5d7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_to_dlpack' mangled-name='wf_to_dlpack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_to_dlpack'>
      <parameter type-id='8e688737'/>
      <parameter type-id='3f862c5c'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_to_dlpack_legacy' mangled-name='wf_to_dlpack_legacy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_to_dlpack_legacy'>
      <parameter type-id='8e688737'/>
      <parameter type-id='feb94d47'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <class-decl name='DLManagedTensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='4572a18f'/>
    <class-decl name='DLManagedTensorVersioned' is-struct='yes' visibility='default' is-declaration-only='yes' id='9089c088'/>
    <function-type size-in-bits='64' id='8a82e264'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='5ff1c108'/>
      <return type-id='3990ebb0'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='fastest.c' language='LANG_C11'>
    <enum-decl name='wf_backend' id='1f3289c6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_NO_BACKEND' value='0'/>
      <enumerator name='WF_BACKEND_INTERP' value='1'/>
      <enumerator name='WF_BACKEND_CPU' value='2'/>
      <enumerator name='WF_BACKEND_CUDA' value='4'/>
      <enumerator name='WF_BACKEND_OPENCL' value='8'/>
      <enumerator name='WF_BACKEND_VULKAN' value='16'/>
    </enum-decl>
    <typedef-decl name='wf_backend' type-id='1f3289c6' id='c0b23372'/>
    <function-decl name='wf_device_timing' mangled-name='wf_device_timing' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_device_timing'>
      <parameter type-id='c0b23372'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='9da381c4'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='native.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='1024' id='0a5bb98a'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <class-decl name='wf_shape' size-in-bits='1088' is-struct='yes' visibility='default' id='3566bb86'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rank' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='extents' type-id='0a5bb98a' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='wf_export' type-id='f7b8fe93' id='766d3714'/>
    <typedef-decl name='wf_release_callback' type-id='b7f9d8e6' id='44688123'/>
    <typedef-decl name='wf_shape' type-id='3566bb86' id='2c4652cb'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <pointer-type-def type-id='766d3714' size-in-bits='64' id='27f81313'/>
    <pointer-type-def type-id='27f81313' size-in-bits='64' id='248642bb'/>
    <class-decl name='wf_export' is-struct='yes' visibility='default' is-declaration-only='yes' id='f7b8fe93'/>
    <function-decl name='wf_host_wrap' mangled-name='wf_host_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_host_wrap'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='44688123'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_host_pointer' mangled-name='wf_host_pointer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_host_pointer'>
      <parameter type-id='8e688737'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='248642bb'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_cuda_open' mangled-name='wf_cuda_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cuda_open'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='2c6ce8ba'/>
    </function-decl>
    <function-decl name='wf_cuda_stream' mangled-name='wf_cuda_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cuda_stream'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='63e171df'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_cuda_wrap' mangled-name='wf_cuda_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cuda_wrap'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='44688123'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_cuda_pointer' mangled-name='wf_cuda_pointer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cuda_pointer'>
      <parameter type-id='8e688737'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='248642bb'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_cuda_eval_into' mangled-name='wf_cuda_eval_into' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cuda_eval_into'>
      <parameter type-id='8e688737'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_opencl_open' mangled-name='wf_opencl_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_opencl_open'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='2c6ce8ba'/>
    </function-decl>
    <function-decl name='wf_opencl_queue' mangled-name='wf_opencl_queue' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_opencl_queue'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='63e171df'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_opencl_wrap' mangled-name='wf_opencl_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_opencl_wrap'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='44688123'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_opencl_memory' mangled-name='wf_opencl_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_opencl_memory'>
      <parameter type-id='8e688737'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='248642bb'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_opencl_eval_into' mangled-name='wf_opencl_eval_into' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_opencl_eval_into'>
      <parameter type-id='8e688737'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_vulkan_pointer' mangled-name='wf_vulkan_pointer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_vulkan_pointer'>
      <parameter type-id='8e688737'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='248642bb'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='profile.c' language='LANG_C11'>
    <enum-decl name='wf_profile_field' id='c5b5064c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_PROFILE_LAUNCHES' value='0'/>
      <enumerator name='WF_PROFILE_NANOSECONDS' value='1'/>
      <enumerator name='WF_PROFILE_BYTES' value='2'/>
    </enum-decl>
    <typedef-decl name='wf_profile_field' type-id='c5b5064c' id='a5b6b9f8'/>
    <function-decl name='wf_profile_count' mangled-name='wf_profile_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_profile_count'>
      <parameter type-id='2c6ce8ba'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_profile_get' mangled-name='wf_profile_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_profile_get'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a5b6b9f8'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_profile_formula' mangled-name='wf_profile_formula' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_profile_formula'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='9da381c4'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='wf_profile_clear' mangled-name='wf_profile_clear' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_profile_clear'>
      <parameter type-id='2c6ce8ba'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='query.c' language='LANG_C11'>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <function-decl name='wf_version' mangled-name='wf_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_version'>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='wf_version_string' mangled-name='wf_version_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_version_string'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='wf_backend_check' mangled-name='wf_backend_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_backend_check'>
      <parameter type-id='c0b23372'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_backend_mask' mangled-name='wf_backend_mask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_backend_mask'>
      <return type-id='f0981eec'/>
    </function-decl>
    <function-decl name='wf_backend_count' mangled-name='wf_backend_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_backend_count'>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='wf_backend_name' mangled-name='wf_backend_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_backend_name'>
      <parameter type-id='c0b23372'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='wf_device_count' mangled-name='wf_device_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_device_count'>
      <parameter type-id='c0b23372'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='wf_device_model' mangled-name='wf_device_model' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_device_model'>
      <parameter type-id='c0b23372'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='wf_device_memory' mangled-name='wf_device_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_device_memory'>
      <parameter type-id='c0b23372'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_default_device' mangled-name='wf_default_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_default_device'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='wf_set_default_device' mangled-name='wf_set_default_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_set_default_device'>
      <parameter type-id='80f4b756'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_open' mangled-name='wf_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_open'>
      <parameter type-id='80f4b756'/>
      <return type-id='2c6ce8ba'/>
    </function-decl>
    <function-decl name='wf_context_backend' mangled-name='wf_context_backend' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_context_backend'>
      <parameter type-id='2c6ce8ba'/>
      <return type-id='c0b23372'/>
    </function-decl>
    <function-decl name='wf_context_device' mangled-name='wf_context_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_context_device'>
      <parameter type-id='2c6ce8ba'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='wf_context_name' mangled-name='wf_context_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_context_name'>
      <parameter type-id='2c6ce8ba'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='wf_array_backend' mangled-name='wf_array_backend' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_array_backend'>
      <parameter type-id='8e688737'/>
      <return type-id='c0b23372'/>
    </function-decl>
    <function-decl name='wf_array_device' mangled-name='wf_array_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_array_device'>
      <parameter type-id='8e688737'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='wf_cache_folder' mangled-name='wf_cache_folder' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cache_folder'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='wf_cache_size' mangled-name='wf_cache_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cache_size'>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_cache_clear' mangled-name='wf_cache_clear' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cache_clear'>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='share.c' language='LANG_C11'>
    <class-decl name='wf_export' is-struct='yes' visibility='default' is-declaration-only='yes' id='f7b8fe94'/>
    <function-decl name='wf_export_release' mangled-name='wf_export_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_export_release'>
      <parameter type-id='27f81313'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='wf_copy_to' mangled-name='wf_copy_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_copy_to'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='formula.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='5bd532c6' id='730ac308'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='320' id='36c46961'>
      <subrange length='40' type-id='f0981eeb' id='8f80b239'/>
    </array-type-def>
    <enum-decl name='wf_status' id='a2e42fec'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_OK' value='0'/>
      <enumerator name='WF_ERROR_ARGUMENT' value='1'/>
      <enumerator name='WF_ERROR_SHAPE' value='2'/>
      <enumerator name='WF_ERROR_TYPE' value='3'/>
      <enumerator name='WF_ERROR_HANDLE' value='4'/>
      <enumerator name='WF_ERROR_FORMULA' value='5'/>
      <enumerator name='WF_ERROR_FILE' value='6'/>
      <enumerator name='WF_ERROR_MEMORY' value='7'/>
      <enumerator name='WF_ERROR_LIMIT' value='8'/>
      <enumerator name='WF_ERROR_UNAVAILABLE' value='9'/>
      <enumerator name='WF_ERROR_COMPILE' value='10'/>
      <enumerator name='WF_ERROR_DEVICE' value='11'/>
      <enumerator name='WF_ERROR_USER' value='12'/>
      <enumerator name='WF_ERROR_SPLIT' value='13'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='29ff9ceb' size-in-bits='33280' id='43e26223'>
      <subrange length='65' type-id='f0981eeb' id='b50e2e4a'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <type-decl name='short int' size-in-bits='16' id='95e97e60'/>
    <class-decl name='__pthread_internal_list' size-in-bits='128' is-struct='yes' visibility='default' id='0e01899c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__prev' type-id='4d98cd5a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='__next' type-id='4d98cd5a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__pthread_mutex_s' size-in-bits='320' is-struct='yes' visibility='default' id='4c734837'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__lock' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='__count' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='__owner' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='__nusers' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='__kind' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='__spins' type-id='95e97e60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='176'>
        <var-decl name='__elision' type-id='95e97e60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='__list' type-id='518fb49c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='loan_list' size-in-bits='512' is-struct='yes' visibility='default' id='678efbcc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='lock' type-id='7a6844eb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='first' type-id='00a18ae3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='wf_array' size-in-bits='128' is-struct='yes' visibility='default' id='4bc03786'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tag' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bits' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='wf_context' size-in-bits='1101312' is-struct='yes' visibility='default' id='d246dedc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='device' type-id='fa0b179b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='evaluate' type-id='aa0d6934' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='local' type-id='2c6ce8ba' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='hooks' type-id='c1158b4a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='hooks_state' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='latest_serial' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='with_history' type-id='fa4e0765' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='graph' type-id='07dfcfa2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='10240'>
        <var-decl name='loans' type-id='43e26223' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='43520'>
        <var-decl name='plans' type-id='730ac308' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__pthread_list_t' type-id='0e01899c' id='518fb49c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='cache' type-id='e67f1c8d' id='5bd532c6'/>
    <typedef-decl name='context_evaluator' type-id='8a82e264' id='9bee0899'/>
    <typedef-decl name='device' type-id='66e487eb' id='64970046'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='loan_list' type-id='678efbcc' id='29ff9ceb'/>
    <typedef-decl name='pthread_mutex_t' type-id='70681f9b' id='7a6844eb'/>
    <typedef-decl name='stripes' type-id='fee32165' id='07dfcfa2'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='wf_array' type-id='4bc03786' id='8e688737'/>
    <typedef-decl name='wf_context' type-id='d246dedc' id='4b1ab919'/>
    <typedef-decl name='wf_function' type-id='a3793129' id='256ad5c2'/>
    <typedef-decl name='wf_status' type-id='a2e42fec' id='3990ebb0'/>
    <union-decl name='pthread_mutex_t' size-in-bits='320' naming-typedef-id='7a6844eb' visibility='default' id='70681f9b'>
      <data-member access='public'>
        <var-decl name='__data' type-id='4c734837' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='__size' type-id='36c46961' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='__align' type-id='95e97e5f' visibility='default'/>
      </data-member>
    </union-decl>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <pointer-type-def type-id='0e01899c' size-in-bits='64' id='4d98cd5a'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='c241d800' const='yes' id='d422fde4'/>
    <pointer-type-def type-id='d422fde4' size-in-bits='64' id='c1158b4a'/>
    <qualified-type-def type-id='d31d5f98' const='yes' id='9785fff2'/>
    <pointer-type-def type-id='9785fff2' size-in-bits='64' id='5ff1c108'/>
    <qualified-type-def type-id='8e688737' const='yes' id='93def2a7'/>
    <pointer-type-def type-id='93def2a7' size-in-bits='64' id='54f7d3f7'/>
    <pointer-type-def type-id='9bee0899' size-in-bits='64' id='aa0d6934'/>
    <pointer-type-def type-id='64970046' size-in-bits='64' id='fa0b179b'/>
    <pointer-type-def type-id='b730cc93' size-in-bits='64' id='00a18ae3'/>
    <pointer-type-def type-id='f1520056' size-in-bits='64' id='fa4e0765'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='8e688737' size-in-bits='64' id='108b205c'/>
    <pointer-type-def type-id='4b1ab919' size-in-bits='64' id='2c6ce8ba'/>
    <pointer-type-def type-id='256ad5c2' size-in-bits='64' id='47dec7d1'/>
    <class-decl name='context_hooks' is-struct='yes' visibility='default' is-declaration-only='yes' id='c241d800'/>
    <class-decl name='device' is-struct='yes' visibility='default' is-declaration-only='yes' id='66e487eb'/>
    <class-decl name='loan' is-struct='yes' visibility='default' is-declaration-only='yes' id='b730cc93'/>
    <class-decl name='trace_root' is-struct='yes' visibility='default' is-declaration-only='yes' id='d31d5f98'/>
    <class-decl name='wf_function' is-struct='yes' visibility='default' is-declaration-only='yes' id='a3793129'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='wf_exprs' mangled-name='wf_exprs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_exprs'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='13956559'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_expr' mangled-name='wf_expr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_expr'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='13956559'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_detail_exprs' mangled-name='wf_detail_exprs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_detail_exprs'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_detail_expr' mangled-name='wf_detail_expr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_detail_expr'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_expr_result_count' mangled-name='wf_expr_result_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_expr_result_count'>
      <parameter type-id='80f4b756'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_compile' mangled-name='wf_compile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_compile'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='13956559'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='47dec7d1'/>
    </function-decl>
    <function-decl name='wf_detail_compile' mangled-name='wf_detail_compile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_detail_compile'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='47dec7d1'/>
    </function-decl>
    <class-decl name='node' is-struct='yes' visibility='default' is-declaration-only='yes' id='f1520056'/>
    <class-decl name='stripes' is-struct='yes' visibility='default' is-declaration-only='yes' id='fee32165'/>
    <class-decl name='cache' is-struct='yes' visibility='default' is-declaration-only='yes' id='e67f1c8d'/>
  </abi-instr>
  <abi-instr address-size='64' path='apply.c' language='LANG_C11'>
    <typedef-decl name='wf_external_function' type-id='4e5799a7' id='5c7f6e9a'/>
    <qualified-type-def type-id='256ad5c2' const='yes' id='cb7c1832'/>
    <pointer-type-def type-id='cb7c1832' size-in-bits='64' id='6c59edc8'/>
    <qualified-type-def type-id='eaa32e2f' const='yes' id='83be723c'/>
    <pointer-type-def type-id='83be723c' size-in-bits='64' id='7acd98a2'/>
    <pointer-type-def type-id='5c7f6e9a' size-in-bits='64' id='b33b5b27'/>
    <function-decl name='wf_apply' mangled-name='wf_apply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_apply'>
      <parameter type-id='6c59edc8'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_loop' mangled-name='wf_loop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_loop'>
      <parameter type-id='6c59edc8'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_loop_while' mangled-name='wf_loop_while' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_loop_while'>
      <parameter type-id='6c59edc8'/>
      <parameter type-id='6c59edc8'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_external' mangled-name='wf_external' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_external'>
      <parameter type-id='b33b5b27'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='54f7d3f7'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-type size-in-bits='64' id='4e5799a7'>
      <parameter type-id='7acd98a2'/>
      <parameter type-id='7acd98a2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='3990ebb0'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='call.c' language='LANG_C11'>
    <function-decl name='wf_call' mangled-name='wf_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_call'>
      <parameter type-id='47dec7d1'/>
      <parameter type-id='7acd98a2'/>
      <parameter type-id='7acd98a2'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='export.c' language='LANG_C11'>
    <pointer-type-def type-id='3990ebb0' size-in-bits='64' id='8fefd397'/>
    <function-decl name='wf_function_export' mangled-name='wf_function_export' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_function_export'>
      <parameter type-id='6c59edc8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8fefd397'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='function.c' language='LANG_C11'>
    <enum-decl name='wf_format' id='7c32eb21'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_AS_CUDA' value='0'/>
      <enumerator name='WF_AS_OPENCL' value='1'/>
      <enumerator name='WF_AS_LLVM' value='2'/>
      <enumerator name='WF_AS_PLAN' value='3'/>
      <enumerator name='WF_AS_DOT' value='4'/>
      <enumerator name='WF_AS_ASM' value='5'/>
      <enumerator name='WF_AS_GLSL' value='6'/>
      <enumerator name='WF_AS_C' value='7'/>
    </enum-decl>
    <typedef-decl name='wf_format' type-id='7c32eb21' id='3c44585d'/>
    <function-decl name='wf_function_release' mangled-name='wf_function_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_function_release'>
      <parameter type-id='47dec7d1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='wf_function_make' mangled-name='wf_function_make' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_function_make'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='47dec7d1'/>
    </function-decl>
    <function-decl name='wf_function_argument_count' mangled-name='wf_function_argument_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_function_argument_count'>
      <parameter type-id='6c59edc8'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_function_result_count' mangled-name='wf_function_result_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_function_result_count'>
      <parameter type-id='6c59edc8'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_function_result' mangled-name='wf_function_result' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_function_result'>
      <parameter type-id='6c59edc8'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_function_inspect' mangled-name='wf_function_inspect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_function_inspect'>
      <parameter type-id='6c59edc8'/>
      <parameter type-id='3c44585d'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='reverse.c' language='LANG_C11'>
    <function-decl name='wf_grad' mangled-name='wf_grad' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_grad'>
      <parameter type-id='108b205c'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_vjp' mangled-name='wf_vjp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_vjp'>
      <parameter type-id='108b205c'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='context.c' language='LANG_C11'>
    <enum-decl name='wf_counter' id='80438ea2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_COUNT_LAUNCHES' value='0'/>
      <enumerator name='WF_COUNT_COMPILES' value='1'/>
      <enumerator name='WF_COUNT_PEAK_BYTES' value='2'/>
      <enumerator name='WF_COUNT_HANDLES' value='3'/>
      <enumerator name='WF_COUNT_LIVE_BYTES' value='4'/>
      <enumerator name='WF_COUNT_ALLOCATIONS' value='5'/>
      <enumerator name='WF_COUNT_DISK_HITS' value='6'/>
      <enumerator name='WF_COUNT_MESSAGES' value='7'/>
      <enumerator name='WF_COUNT_BYTES_SENT' value='8'/>
      <enumerator name='WF_COUNT_COLLECTIVES' value='9'/>
    </enum-decl>
    <enum-decl name='wf_option' id='976f41f7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_OPT_THREADS' value='0'/>
      <enumerator name='WF_OPT_FUSION' value='1'/>
      <enumerator name='WF_OPT_FAST_MATH' value='2'/>
      <enumerator name='WF_OPT_MEMORY_LIMIT' value='3'/>
      <enumerator name='WF_OPT_DEFAULT_FLOAT' value='4'/>
      <enumerator name='WF_OPT_PROFILE' value='5'/>
      <enumerator name='WF_OPT_MAX_TRIPS' value='6'/>
      <enumerator name='WF_OPT_PORTABLE_MATH' value='7'/>
    </enum-decl>
    <typedef-decl name='wf_counter' type-id='80438ea2' id='175c3f5e'/>
    <typedef-decl name='wf_option' type-id='976f41f7' id='21adcf13'/>
    <function-decl name='wf_close' mangled-name='wf_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_close'>
      <parameter type-id='2c6ce8ba'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='wf_sync' mangled-name='wf_sync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sync'>
      <parameter type-id='2c6ce8ba'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_set' mangled-name='wf_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_set'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='21adcf13'/>
      <parameter type-id='9da381c4'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_get' mangled-name='wf_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_get'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='21adcf13'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_count' mangled-name='wf_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_count'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='175c3f5e'/>
      <return type-id='9da381c4'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='failure.c' language='LANG_C11'>
    <function-decl name='wf_fail' mangled-name='wf_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fail'>
      <parameter type-id='80f4b756'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='history.c' language='LANG_C11'>
    <function-decl name='wf_variable' mangled-name='wf_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_variable'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_stop_gradient' mangled-name='wf_stop_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_stop_gradient'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='operand.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <function-decl name='wf_real' mangled-name='wf_real' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_real'>
      <parameter type-id='a0eb0f08'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_int' mangled-name='wf_int' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_int'>
      <parameter type-id='9da381c4'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_uint' mangled-name='wf_uint' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_uint'>
      <parameter type-id='9c313c2d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_bool' mangled-name='wf_bool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_bool'>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='query.c' language='LANG_C11'>
    <function-decl name='wf_dtype_of' mangled-name='wf_dtype_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_dtype_of'>
      <parameter type-id='8e688737'/>
      <return type-id='85345fbe'/>
    </function-decl>
    <function-decl name='wf_shape_of' mangled-name='wf_shape_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_shape_of'>
      <parameter type-id='8e688737'/>
      <return type-id='2c4652cb'/>
    </function-decl>
    <function-decl name='wf_rank' mangled-name='wf_rank' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_rank'>
      <parameter type-id='8e688737'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='wf_extent' mangled-name='wf_extent' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_extent'>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_size' mangled-name='wf_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_size'>
      <parameter type-id='8e688737'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_bytes' mangled-name='wf_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_bytes'>
      <parameter type-id='8e688737'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='wf_context_of' mangled-name='wf_context_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_context_of'>
      <parameter type-id='8e688737'/>
      <return type-id='2c6ce8ba'/>
    </function-decl>
    <function-decl name='wf_no_array' mangled-name='wf_no_array' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_no_array'>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_is_no_array' mangled-name='wf_is_no_array' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_is_no_array'>
      <parameter type-id='8e688737'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='wf_is_weak' mangled-name='wf_is_weak' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_is_weak'>
      <parameter type-id='8e688737'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='wf_check' mangled-name='wf_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_check'>
      <parameter type-id='8e688737'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='roots.c' language='LANG_C11'>
    <function-decl name='wf_eval' mangled-name='wf_eval' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_eval'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='scope.c' language='LANG_C11'>
    <class-decl name='wf_scope' size-in-bits='64' is-struct='yes' visibility='default' id='55cdd64b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='serial' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='wf_scope' type-id='55cdd64b' id='566e376a'/>
    <function-decl name='wf_scope_begin' mangled-name='wf_scope_begin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_scope_begin'>
      <return type-id='566e376a'/>
    </function-decl>
    <function-decl name='wf_scope_end' mangled-name='wf_scope_end' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_scope_end'>
      <parameter type-id='566e376a'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_scope_return' mangled-name='wf_scope_return' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_scope_return'>
      <parameter type-id='566e376a'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_keep' mangled-name='wf_keep' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_keep'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_hold' mangled-name='wf_hold' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_hold'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_release' mangled-name='wf_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_release'>
      <parameter type-id='8e688737'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_assign' mangled-name='wf_assign' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_assign'>
      <parameter type-id='108b205c'/>
      <parameter type-id='8e688737'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='shape.c' language='LANG_C11'>
    <class-decl name='wf_axes' size-in-bits='1088' is-struct='yes' visibility='default' id='32287698'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='axes' type-id='0a5bb98a' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='wf_axes' type-id='32287698' id='7808afe7'/>
    <function-decl name='wf_shape_make' mangled-name='wf_shape_make' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_shape_make'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <return type-id='2c4652cb'/>
    </function-decl>
    <function-decl name='wf_axes_make' mangled-name='wf_axes_make' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_axes_make'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='505bed1a'/>
      <return type-id='7808afe7'/>
    </function-decl>
    <function-decl name='wf_axes_all' mangled-name='wf_axes_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_axes_all'>
      <return type-id='7808afe7'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='source.c' language='LANG_C11'>
    <function-decl name='wf_from_host' mangled-name='wf_from_host' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_from_host'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_wrap' mangled-name='wf_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_wrap'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='npy_load.c' language='LANG_C11'>
    <class-decl name='device' is-struct='yes' visibility='default' is-declaration-only='yes' id='66e487ec'/>
    <function-decl name='wf_load_npy' mangled-name='wf_load_npy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_load_npy'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='80f4b756'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_load_npy_memory' mangled-name='wf_load_npy_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_load_npy_memory'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='npy_save.c' language='LANG_C11'>
    <function-decl name='wf_save_npy' mangled-name='wf_save_npy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_save_npy'>
      <parameter type-id='8e688737'/>
      <parameter type-id='80f4b756'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='arrange.c' language='LANG_C11'>
    <function-decl name='wf_matrix_transpose' mangled-name='wf_matrix_transpose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_matrix_transpose'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_diagonal' mangled-name='wf_diagonal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_diagonal'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_diag' mangled-name='wf_diag' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_diag'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_tril' mangled-name='wf_tril' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_tril'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_triu' mangled-name='wf_triu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_triu'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_repeat' mangled-name='wf_repeat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_repeat'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_hstack' mangled-name='wf_hstack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_hstack'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_vstack' mangled-name='wf_vstack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_vstack'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_dstack' mangled-name='wf_dstack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_dstack'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_column_stack' mangled-name='wf_column_stack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_column_stack'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_unstack' mangled-name='wf_unstack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_unstack'>
      <parameter type-id='108b205c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_broadcast_arrays' mangled-name='wf_broadcast_arrays' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_broadcast_arrays'>
      <parameter type-id='108b205c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_meshgrid' mangled-name='wf_meshgrid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_meshgrid'>
      <parameter type-id='108b205c'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_copy' mangled-name='wf_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_copy'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='complex.c' language='LANG_C11'>
    <function-decl name='wf_complex' mangled-name='wf_complex' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_complex'>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_real_part' mangled-name='wf_real_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_real_part'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_imag_part' mangled-name='wf_imag_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_imag_part'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_complex_from' mangled-name='wf_complex_from' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_complex_from'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_conj' mangled-name='wf_conj' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_conj'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_angle' mangled-name='wf_angle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_angle'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='contract.c' language='LANG_C11'>
    <function-decl name='wf_einsum' mangled-name='wf_einsum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_einsum'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_tensordot' mangled-name='wf_tensordot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_tensordot'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='7808afe7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_trace' mangled-name='wf_trace' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_trace'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_cross' mangled-name='wf_cross' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cross'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='create.c' language='LANG_C11'>
    <function-decl name='wf_full' mangled-name='wf_full' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_full'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_zeros' mangled-name='wf_zeros' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_zeros'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_ones' mangled-name='wf_ones' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_ones'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_placeholder' mangled-name='wf_placeholder' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_placeholder'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_arange' mangled-name='wf_arange' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_arange'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linspace_between' mangled-name='wf_linspace_between' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linspace_between'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linspace' mangled-name='wf_linspace' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linspace'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_eye' mangled-name='wf_eye' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_eye'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='elementwise.c' language='LANG_C11'>
    <function-decl name='wf_add' mangled-name='wf_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_add'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_sub' mangled-name='wf_sub' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sub'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_mul' mangled-name='wf_mul' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mul'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_div' mangled-name='wf_div' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_div'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_pow' mangled-name='wf_pow' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_pow'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_floor_divide' mangled-name='wf_floor_divide' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_floor_divide'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_remainder' mangled-name='wf_remainder' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_remainder'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fmod' mangled-name='wf_fmod' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fmod'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_negative' mangled-name='wf_negative' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_negative'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_positive' mangled-name='wf_positive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_positive'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_abs' mangled-name='wf_abs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_abs'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_sign' mangled-name='wf_sign' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sign'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_square' mangled-name='wf_square' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_square'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_reciprocal' mangled-name='wf_reciprocal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_reciprocal'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fma' mangled-name='wf_fma' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fma'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_equal' mangled-name='wf_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_equal'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_not_equal' mangled-name='wf_not_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_not_equal'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_less' mangled-name='wf_less' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_less'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_less_equal' mangled-name='wf_less_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_less_equal'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_greater' mangled-name='wf_greater' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_greater'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_greater_equal' mangled-name='wf_greater_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_greater_equal'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_isnan' mangled-name='wf_isnan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_isnan'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_isinf' mangled-name='wf_isinf' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_isinf'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_isfinite' mangled-name='wf_isfinite' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_isfinite'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_signbit' mangled-name='wf_signbit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_signbit'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_minimum' mangled-name='wf_minimum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_minimum'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_maximum' mangled-name='wf_maximum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_maximum'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_where' mangled-name='wf_where' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_where'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_logical_and' mangled-name='wf_logical_and' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_logical_and'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_logical_or' mangled-name='wf_logical_or' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_logical_or'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_logical_xor' mangled-name='wf_logical_xor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_logical_xor'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_logical_not' mangled-name='wf_logical_not' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_logical_not'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_bitwise_and' mangled-name='wf_bitwise_and' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_bitwise_and'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_bitwise_or' mangled-name='wf_bitwise_or' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_bitwise_or'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_bitwise_xor' mangled-name='wf_bitwise_xor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_bitwise_xor'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_bitwise_invert' mangled-name='wf_bitwise_invert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_bitwise_invert'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_bitwise_left_shift' mangled-name='wf_bitwise_left_shift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_bitwise_left_shift'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_bitwise_right_shift' mangled-name='wf_bitwise_right_shift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_bitwise_right_shift'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_floor' mangled-name='wf_floor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_floor'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_ceil' mangled-name='wf_ceil' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_ceil'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_trunc' mangled-name='wf_trunc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_trunc'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_round' mangled-name='wf_round' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_round'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_sqrt' mangled-name='wf_sqrt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sqrt'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_rsqrt' mangled-name='wf_rsqrt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_rsqrt'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_cbrt' mangled-name='wf_cbrt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cbrt'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_exp' mangled-name='wf_exp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_exp'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_exp2' mangled-name='wf_exp2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_exp2'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_expm1' mangled-name='wf_expm1' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_expm1'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_log' mangled-name='wf_log' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_log'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_log2' mangled-name='wf_log2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_log2'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_log10' mangled-name='wf_log10' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_log10'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_log1p' mangled-name='wf_log1p' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_log1p'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_sin' mangled-name='wf_sin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sin'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_cos' mangled-name='wf_cos' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cos'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_tan' mangled-name='wf_tan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_tan'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_asin' mangled-name='wf_asin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_asin'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_acos' mangled-name='wf_acos' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_acos'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_atan' mangled-name='wf_atan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_atan'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_sinh' mangled-name='wf_sinh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sinh'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_cosh' mangled-name='wf_cosh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cosh'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_tanh' mangled-name='wf_tanh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_tanh'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_asinh' mangled-name='wf_asinh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_asinh'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_acosh' mangled-name='wf_acosh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_acosh'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_atanh' mangled-name='wf_atanh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_atanh'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_erf' mangled-name='wf_erf' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_erf'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_erfc' mangled-name='wf_erfc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_erfc'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_tgamma' mangled-name='wf_tgamma' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_tgamma'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_lgamma' mangled-name='wf_lgamma' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_lgamma'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_sigmoid' mangled-name='wf_sigmoid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sigmoid'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_atan2' mangled-name='wf_atan2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_atan2'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_hypot' mangled-name='wf_hypot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_hypot'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_logaddexp' mangled-name='wf_logaddexp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_logaddexp'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_copysign' mangled-name='wf_copysign' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_copysign'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nextafter' mangled-name='wf_nextafter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nextafter'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_philox_low' mangled-name='wf_philox_low' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_philox_low'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_philox_high' mangled-name='wf_philox_high' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_philox_high'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_astype' mangled-name='wf_astype' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_astype'>
      <parameter type-id='8e688737'/>
      <parameter type-id='85345fbe'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_clip' mangled-name='wf_clip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_clip'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='fft.c' language='LANG_C11'>
    <enum-decl name='wf_fft_norm' id='f2a41dc9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_FFT_BACKWARD' value='0'/>
      <enumerator name='WF_FFT_ORTHO' value='1'/>
      <enumerator name='WF_FFT_FORWARD' value='2'/>
    </enum-decl>
    <typedef-decl name='wf_fft_norm' type-id='f2a41dc9' id='59aa1a4d'/>
    <function-decl name='wf_fft_fft' mangled-name='wf_fft_fft' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_fft'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_ifft' mangled-name='wf_fft_ifft' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_ifft'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_rfft' mangled-name='wf_fft_rfft' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_rfft'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_irfft' mangled-name='wf_fft_irfft' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_irfft'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_hfft' mangled-name='wf_fft_hfft' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_hfft'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_ihfft' mangled-name='wf_fft_ihfft' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_ihfft'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_fftn' mangled-name='wf_fft_fftn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_fftn'>
      <parameter type-id='8e688737'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_ifftn' mangled-name='wf_fft_ifftn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_ifftn'>
      <parameter type-id='8e688737'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_rfftn' mangled-name='wf_fft_rfftn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_rfftn'>
      <parameter type-id='8e688737'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_irfftn' mangled-name='wf_fft_irfftn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_irfftn'>
      <parameter type-id='8e688737'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='59aa1a4d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_fftfreq' mangled-name='wf_fft_fftfreq' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_fftfreq'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_rfftfreq' mangled-name='wf_fft_rfftfreq' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_rfftfreq'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_fftshift' mangled-name='wf_fft_fftshift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_fftshift'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fft_ifftshift' mangled-name='wf_fft_ifftshift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fft_ifftshift'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='indexing.c' language='LANG_C11'>
    <enum-decl name='wf_scatter_mode' id='c920207a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_SCATTER_SET' value='0'/>
      <enumerator name='WF_SCATTER_ADD' value='1'/>
      <enumerator name='WF_SCATTER_MIN' value='2'/>
      <enumerator name='WF_SCATTER_MAX' value='3'/>
    </enum-decl>
    <typedef-decl name='wf_scatter_mode' type-id='c920207a' id='4c520286'/>
    <function-decl name='wf_take_along_axis' mangled-name='wf_take_along_axis' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_take_along_axis'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_take' mangled-name='wf_take' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_take'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_scatter_along_axis' mangled-name='wf_scatter_along_axis' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_scatter_along_axis'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4c520286'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_scatter' mangled-name='wf_scatter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_scatter'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4c520286'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='join.c' language='LANG_C11'>
    <enum-decl name='wf_pad_mode' id='91362ad7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_PAD_CONSTANT' value='0'/>
      <enumerator name='WF_PAD_EDGE' value='1'/>
      <enumerator name='WF_PAD_WRAP' value='2'/>
      <enumerator name='WF_PAD_REFLECT' value='3'/>
      <enumerator name='WF_PAD_SYMMETRIC' value='4'/>
    </enum-decl>
    <typedef-decl name='wf_pad_mode' type-id='91362ad7' id='29c441f3'/>
    <function-decl name='wf_pad' mangled-name='wf_pad' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_pad'>
      <parameter type-id='8e688737'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='29c441f3'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_concat' mangled-name='wf_concat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_concat'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_stack' mangled-name='wf_stack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_stack'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='linalg_decompose.c' language='LANG_C11'>
    <function-decl name='wf_linalg_qr' mangled-name='wf_linalg_qr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_qr'>
      <parameter type-id='108b205c'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_linalg_eigh' mangled-name='wf_linalg_eigh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_eigh'>
      <parameter type-id='108b205c'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_linalg_eigvalsh' mangled-name='wf_linalg_eigvalsh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_eigvalsh'>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_eig' mangled-name='wf_linalg_eig' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_eig'>
      <parameter type-id='108b205c'/>
      <parameter type-id='8e688737'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_linalg_eigvals' mangled-name='wf_linalg_eigvals' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_eigvals'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_svd' mangled-name='wf_linalg_svd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_svd'>
      <parameter type-id='108b205c'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_linalg_svdvals' mangled-name='wf_linalg_svdvals' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_svdvals'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_pinv' mangled-name='wf_linalg_pinv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_pinv'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_matrix_rank' mangled-name='wf_linalg_matrix_rank' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_matrix_rank'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_lstsq' mangled-name='wf_linalg_lstsq' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_lstsq'>
      <parameter type-id='108b205c'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='linalg_norm.c' language='LANG_C11'>
    <enum-decl name='wf_matrix_norm' id='edb19dde'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_NORM_FROBENIUS' value='0'/>
      <enumerator name='WF_NORM_NUCLEAR' value='1'/>
      <enumerator name='WF_NORM_LARGEST_COLUMN' value='2'/>
      <enumerator name='WF_NORM_LEAST_COLUMN' value='3'/>
      <enumerator name='WF_NORM_LARGEST_SINGULAR' value='4'/>
      <enumerator name='WF_NORM_LEAST_SINGULAR' value='5'/>
      <enumerator name='WF_NORM_LARGEST_ROW' value='6'/>
      <enumerator name='WF_NORM_LEAST_ROW' value='7'/>
    </enum-decl>
    <typedef-decl name='wf_matrix_norm' type-id='edb19dde' id='8479fec2'/>
    <function-decl name='wf_linalg_vector_norm' mangled-name='wf_linalg_vector_norm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_vector_norm'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_norm' mangled-name='wf_linalg_norm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_norm'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_matrix_norm' mangled-name='wf_linalg_matrix_norm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_matrix_norm'>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='8479fec2'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='linalg_solve.c' language='LANG_C11'>
    <function-decl name='wf_linalg_solve' mangled-name='wf_linalg_solve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_solve'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_inv' mangled-name='wf_linalg_inv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_inv'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_matrix_power' mangled-name='wf_linalg_matrix_power' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_matrix_power'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_det' mangled-name='wf_linalg_det' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_det'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_linalg_slogdet' mangled-name='wf_linalg_slogdet' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_slogdet'>
      <parameter type-id='108b205c'/>
      <parameter type-id='8e688737'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_linalg_cholesky' mangled-name='wf_linalg_cholesky' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_linalg_cholesky'>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='numeric.c' language='LANG_C11'>
    <function-decl name='wf_isclose' mangled-name='wf_isclose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_isclose'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_allclose' mangled-name='wf_allclose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_allclose'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nan_to_num' mangled-name='wf_nan_to_num' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nan_to_num'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fmin' mangled-name='wf_fmin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fmin'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_fmax' mangled-name='wf_fmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_fmax'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_round_to' mangled-name='wf_round_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_round_to'>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_cov' mangled-name='wf_cov' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cov'>
      <parameter type-id='8e688737'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_corrcoef' mangled-name='wf_corrcoef' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_corrcoef'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_gradient' mangled-name='wf_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_gradient'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='order.c' language='LANG_C11'>
    <function-decl name='wf_sort' mangled-name='wf_sort' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sort'>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_argsort' mangled-name='wf_argsort' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_argsort'>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_top_k' mangled-name='wf_top_k' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_top_k'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='108b205c'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_searchsorted' mangled-name='wf_searchsorted' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_searchsorted'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_isin' mangled-name='wf_isin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_isin'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_unique' mangled-name='wf_unique' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_unique'>
      <parameter type-id='8e688737'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='108b205c'/>
      <parameter type-id='108b205c'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='product.c' language='LANG_C11'>
    <function-decl name='wf_matmul' mangled-name='wf_matmul' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_matmul'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_vecdot' mangled-name='wf_vecdot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_vecdot'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_outer' mangled-name='wf_outer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_outer'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='quantile.c' language='LANG_C11'>
    <enum-decl name='wf_quantile_method' id='a8ee6559'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_QUANTILE_LINEAR' value='0'/>
      <enumerator name='WF_QUANTILE_LOWER' value='1'/>
      <enumerator name='WF_QUANTILE_HIGHER' value='2'/>
      <enumerator name='WF_QUANTILE_NEAREST' value='3'/>
      <enumerator name='WF_QUANTILE_MIDPOINT' value='4'/>
    </enum-decl>
    <typedef-decl name='wf_quantile_method' type-id='a8ee6559' id='e60f0e95'/>
    <function-decl name='wf_median' mangled-name='wf_median' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_median'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanmedian' mangled-name='wf_nanmedian' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanmedian'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_quantile' mangled-name='wf_quantile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_quantile'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='e60f0e95'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanquantile' mangled-name='wf_nanquantile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanquantile'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='e60f0e95'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='random.c' language='LANG_C11'>
    <function-decl name='wf_random_uniform' mangled-name='wf_random_uniform' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_random_uniform'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_random_normal' mangled-name='wf_random_normal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_random_normal'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_random_integers' mangled-name='wf_random_integers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_random_integers'>
      <parameter type-id='2c6ce8ba'/>
      <parameter type-id='85345fbe'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='reduce.c' language='LANG_C11'>
    <function-decl name='wf_sum' mangled-name='wf_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sum'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_prod' mangled-name='wf_prod' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_prod'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_any' mangled-name='wf_any' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_any'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_all' mangled-name='wf_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_all'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_count_nonzero' mangled-name='wf_count_nonzero' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_count_nonzero'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_min' mangled-name='wf_min' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_min'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_max' mangled-name='wf_max' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_max'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_argmin' mangled-name='wf_argmin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_argmin'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_argmax' mangled-name='wf_argmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_argmax'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_mean' mangled-name='wf_mean' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_mean'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_var' mangled-name='wf_var' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_var'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_std' mangled-name='wf_std' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_std'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='reduce_nan.c' language='LANG_C11'>
    <function-decl name='wf_nansum' mangled-name='wf_nansum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nansum'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanprod' mangled-name='wf_nanprod' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanprod'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanmin' mangled-name='wf_nanmin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanmin'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanmax' mangled-name='wf_nanmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanmax'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanargmin' mangled-name='wf_nanargmin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanargmin'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanargmax' mangled-name='wf_nanargmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanargmax'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanmean' mangled-name='wf_nanmean' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanmean'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanvar' mangled-name='wf_nanvar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanvar'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nanstd' mangled-name='wf_nanstd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nanstd'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='reinterpret.c' language='LANG_C11'>
    <function-decl name='wf_view_as' mangled-name='wf_view_as' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_view_as'>
      <parameter type-id='8e688737'/>
      <parameter type-id='85345fbe'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='scan.c' language='LANG_C11'>
    <function-decl name='wf_cumulative_sum' mangled-name='wf_cumulative_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cumulative_sum'>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_cumulative_prod' mangled-name='wf_cumulative_prod' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cumulative_prod'>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='c894953d'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_cumulative_min' mangled-name='wf_cumulative_min' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cumulative_min'>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_cumulative_max' mangled-name='wf_cumulative_max' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_cumulative_max'>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_diff' mangled-name='wf_diff' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_diff'>
      <parameter type-id='8e688737'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='segments.c' language='LANG_C11'>
    <function-decl name='wf_segment_sum' mangled-name='wf_segment_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_segment_sum'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_csr_matmul' mangled-name='wf_csr_matmul' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_csr_matmul'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='select.c' language='LANG_C11'>
    <function-decl name='wf_flatnonzero' mangled-name='wf_flatnonzero' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_flatnonzero'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_nonzero' mangled-name='wf_nonzero' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_nonzero'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_take_mask' mangled-name='wf_take_mask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_take_mask'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_set_mask' mangled-name='wf_set_mask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_set_mask'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_bincount' mangled-name='wf_bincount' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_bincount'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='slice.c' language='LANG_C11'>
    <enum-decl name='wf_index_kind' id='b390d801'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_INDEX_RANGE' value='0'/>
      <enumerator name='WF_INDEX_AT' value='1'/>
      <enumerator name='WF_INDEX_NEW_AXIS' value='2'/>
      <enumerator name='WF_INDEX_ELLIPSIS' value='3'/>
    </enum-decl>
    <class-decl name='wf_index' size-in-bits='256' is-struct='yes' visibility='default' id='e3bee90b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='cde9707d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='start' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='stop' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='step' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='wf_index' type-id='e3bee90b' id='11eea312'/>
    <typedef-decl name='wf_index_kind' type-id='b390d801' id='cde9707d'/>
    <qualified-type-def type-id='11eea312' const='yes' id='1629dbc2'/>
    <pointer-type-def type-id='1629dbc2' size-in-bits='64' id='cbe52e38'/>
    <function-decl name='wf_index_make' mangled-name='wf_index_make' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_index_make'>
      <parameter type-id='cde9707d'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <return type-id='11eea312'/>
    </function-decl>
    <function-decl name='wf_slice' mangled-name='wf_slice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_slice'>
      <parameter type-id='8e688737'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cbe52e38'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_set_slice' mangled-name='wf_set_slice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_set_slice'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cbe52e38'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='view.c' language='LANG_C11'>
    <function-decl name='wf_reshape' mangled-name='wf_reshape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_reshape'>
      <parameter type-id='8e688737'/>
      <parameter type-id='2c4652cb'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_permute_dims' mangled-name='wf_permute_dims' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_permute_dims'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_transpose' mangled-name='wf_transpose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_transpose'>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_squeeze' mangled-name='wf_squeeze' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_squeeze'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_expand_dims' mangled-name='wf_expand_dims' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_expand_dims'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_flip' mangled-name='wf_flip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_flip'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7808afe7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_broadcast_to' mangled-name='wf_broadcast_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_broadcast_to'>
      <parameter type-id='8e688737'/>
      <parameter type-id='2c4652cb'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_roll' mangled-name='wf_roll' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_roll'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='7808afe7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_tile' mangled-name='wf_tile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_tile'>
      <parameter type-id='8e688737'/>
      <parameter type-id='2c4652cb'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='window.c' language='LANG_C11'>
    <enum-decl name='wf_convolve_mode' id='3f776484'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WF_CONVOLVE_FULL' value='0'/>
      <enumerator name='WF_CONVOLVE_SAME' value='1'/>
      <enumerator name='WF_CONVOLVE_VALID' value='2'/>
    </enum-decl>
    <typedef-decl name='wf_convolve_mode' type-id='3f776484' id='dff77178'/>
    <function-decl name='wf_sliding_window_view' mangled-name='wf_sliding_window_view' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_sliding_window_view'>
      <parameter type-id='8e688737'/>
      <parameter type-id='2c4652cb'/>
      <parameter type-id='7808afe7'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_convolve' mangled-name='wf_convolve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_convolve'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='dff77178'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_correlate' mangled-name='wf_correlate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_correlate'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='dff77178'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_interp' mangled-name='wf_interp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_interp'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_histogram_bin_edges' mangled-name='wf_histogram_bin_edges' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_histogram_bin_edges'>
      <parameter type-id='8e688737'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
    <function-decl name='wf_histogram' mangled-name='wf_histogram' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_histogram'>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <parameter type-id='8e688737'/>
      <return type-id='8e688737'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='inspect.c' language='LANG_C11'>
    <function-decl name='wf_inspect' mangled-name='wf_inspect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_inspect'>
      <parameter type-id='3c44585d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <parameter type-id='8fefd397'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='read.c' language='LANG_C11'>
    <qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
    <pointer-type-def type-id='d0fa5dde' size-in-bits='64' id='ee21e71c'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <function-decl name='wf_read_many' mangled-name='wf_read_many' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_read_many'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='54f7d3f7'/>
      <parameter type-id='7acd98a2'/>
      <parameter type-id='ee21e71c'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_read' mangled-name='wf_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_read'>
      <parameter type-id='8e688737'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_read_real' mangled-name='wf_read_real' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_read_real'>
      <parameter type-id='8e688737'/>
      <parameter type-id='7408d286'/>
      <return type-id='3990ebb0'/>
    </function-decl>
    <function-decl name='wf_read_int' mangled-name='wf_read_int' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_read_int'>
      <parameter type-id='8e688737'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='3990ebb0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='private_api.c' language='LANG_C11'>
    <typedef-decl name='seam' type-id='de86de6b' id='8a7b45e2'/>
    <qualified-type-def type-id='8a7b45e2' const='yes' id='a2d11bd2'/>
    <pointer-type-def type-id='a2d11bd2' size-in-bits='64' id='472f0768'/>
    <function-decl name='wf_private_seam' mangled-name='wf_private_seam' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_private_seam'>
      <parameter type-id='95e97e5e'/>
      <return type-id='472f0768'/>
    </function-decl>
    <class-decl name='seam' is-struct='yes' visibility='default' is-declaration-only='yes' id='de86de6b'/>
  </abi-instr>
  <abi-instr address-size='64' path='error.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <function-decl name='wf_last_error' mangled-name='wf_last_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='wf_last_error'>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
