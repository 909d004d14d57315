kernel_files += [
  'precision/evaluate.cu',
  'precision/sum-atomic.cu',
  'precision/sum-double-single.cu',
  'precision/sum-double.cu',
  'precision/sum-exact.cu',
  'precision/sum-kahan.cu',
  'precision/sum-pairwise.cu',
  'precision/sum-serial.cu',
  'precision/sum-tree.cu',
]
