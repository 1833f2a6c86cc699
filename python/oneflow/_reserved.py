"""The attributes of Tensor that an extension may not define.

These are the ones that release 350ab39 had. Never add to them: an extension may already define a
method that the library adds later, and that extension must keep working.
"""

_NAMES = """
    T _version abs abs_ absolute absolute_ add add_ all allclose amax amin aminmax any argmax argmin
    argsort backward bfloat16 bincount bitwise_and bitwise_and_ bitwise_left_shift
    bitwise_left_shift_ bitwise_not bitwise_not_ bitwise_or bitwise_or_ bitwise_right_shift
    bitwise_right_shift_ bitwise_xor bitwise_xor_ bmm bool broadcast_to byte cdouble ceil ceil_
    cfloat char chunk clamp clamp_ clamp_max clamp_max_ clamp_min clamp_min_ clip clip_ clone conj
    contiguous copy_ cos cos_ count_nonzero cpu cuda cumprod cumsum data data_ptr detach detach_
    device diag diagonal dim div div_ divide divide_ dot double dtype element_size eq eq_ equal erf
    erf_ exp exp_ expand expand_as expm1 expm1_ fill_ flatten flip float floor floor_ floor_divide
    floor_divide_ fmod fmod_ gather ge ge_ global_to_global grad grad_fn greater greater_
    greater_equal greater_equal_ gt gt_ half hsplit imag index_add index_add_ index_put index_put_
    index_select int is_complex is_contiguous is_cuda is_floating_point is_global is_leaf is_local
    isclose isfinite isinf isnan item le le_ less less_ less_equal less_equal_ local_to_global log
    log1p log1p_ log_ log_softmax logical_and logical_and_ logical_not logical_not_ logical_or
    logical_or_ logical_xor logical_xor_ logsumexp long lt lt_ masked_fill masked_fill_
    masked_select matmul max maximum mean min minimum mm moveaxis movedim mul mul_ multiply
    multiply_ nanmean nansum narrow ndim ndimension ne ne_ neg neg_ negative negative_ nelement
    new_empty new_full new_ones new_tensor new_zeros nonzero norm normal_ not_equal not_equal_ numel
    numpy permute placement pow pow_ prod real reciprocal reciprocal_ reduce_all reduce_any
    reduce_max reduce_mean reduce_min reduce_nansum reduce_prod reduce_sum register_hook relu relu_
    remainder remainder_ repeat requires_grad requires_grad_ reshape reshape_as retain_grad
    retains_grad round round_ rsqrt rsqrt_ sbp scatter scatter_ scatter_add scatter_add_ select
    shape short sigmoid sigmoid_ sign sign_ sin sin_ size softmax sort split sqrt sqrt_ square
    square_ squeeze std stride sub sub_ subtract subtract_ sum t take_along_dim tanh tanh_
    tensor_split to to_global to_local tolist topk transpose tril tril_ triu triu_ true_divide
    true_divide_ trunc trunc_ type_as unbind uniform_ unsqueeze var view view_as vsplit where zero_
"""


def is_reserved(name: str) -> bool:
    return name.startswith("__") or name in _NAMES.split()
