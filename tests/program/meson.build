c_tests += {'program': files('child.c', 'editing.c', 'examples.c', 'extremes.c', 'fetch.c', 'main.c', 'mend.c', 'result.c', 'rounding/texts.c', 'self-check.c', 'tree.c', 'viewing.c')}
cli_tests += files('test_program_cases.py', 'test_program_compiling.py', 'test_program_fixes.py',
  'test_program_hazards.py', 'test_program_running.py', 'test_program_sides.py',
  'test_program_slips.py', 'test_program_unchecked.py')
window_tests += files('test_program_files_window.py', 'test_program_window.py')

cli_tests += files('test_program_bits.py', 'test_program_compilers.py')

subdir('host')
subdir('rounding')
subdir('traffic')
