kernel_files += [
  'precision/evaluate.cu',
]
