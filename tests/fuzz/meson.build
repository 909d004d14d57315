fuzz_targets = ['matrix', 'board', 'expression', 'log', 'kernel', 'lab']

foreach name : get_option('fuzz') ? fuzz_targets : []
  executable('fuzz-' + name, 'fuzzer.c', 'targets.c', name + '.c', dependencies: core,
    c_args: '-DFUZZ_TARGET=fuzz_' + name,
    link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=host_memory_alloc'])
endforeach
