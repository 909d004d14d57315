c_tests += {
  'journal': files('journal.c', '../../src/runtime/signature.c'),
  'runtime': files('harness.c', 'runtime.c'),
  'runtime-abi': files('abi.c', '../../src/runtime/error-names.c'),
}
