# The steps of oneflow.optim. Each is one kernel that writes `param` and the tensors in `state`, which
# must be like it. On global tensors, they must all have the same SBP.

- name: _sgd_step_
  signature: "Void (Tensor param, Tensor gradient, TensorTuple state, Double lr, Double weight_decay, Bool maximize, Double momentum, Double dampening, Bool nesterov) => SgdStep"
  <<: &step
    mutates: param
    grad: none
    sbp: elementwise
  doc: "`state` is empty, or has the momentum buffer."

- name: _adam_step_
  signature: "Void (Tensor param, Tensor gradient, TensorTuple state, Double lr, Double weight_decay, Bool maximize, Double beta1, Double beta2, Double eps, Double step, Bool decouples_decay) => AdamStep"
  <<: *step
  doc: "`state` has `exp_avg` and `exp_avg_sq`, and for AMSGrad `max_exp_avg_sq`. The first `step` is 1."

- name: _rmsprop_step_
  signature: "Void (Tensor param, Tensor gradient, TensorTuple state, Double lr, Double weight_decay, Bool maximize, Double alpha, Double eps, Double momentum, Bool centered) => RmsPropStep"
  <<: *step
  doc: "`state` has `square_avg`, then any momentum buffer, and then `grad_avg` if it is centered."
