# Compiles each kernel for the card and for the emulator.
# Each lab adds its .cu files, relative to this folder.
kernel_files = []
# A file's own nvcc options, where it has any. `architectures` replaces the common list.
kernel_options = {}

subdir('matmul')
subdir('life')
subdir('precision')

emulated_sources = []
kernel_objects = []
reused_objects = []
reused_folder = meson.project_source_root() / get_option('reuse_kernels') / 'kernels'
foreach kernel : kernel_files
  emulated_sources += configure_file(
    input: 'emulated.cpp.in',
    output: kernel.underscorify() + '.cpp',
    configuration: {'KERNEL': kernel},
  )
  # No sanitizer changes what nvcc makes, so a sanitized build need not make it again.
  if have_cuda and get_option('reuse_kernels') != ''
    reused_objects += files(reused_folder / kernel.underscorify() + '.o')
  elif have_cuda
    options = kernel_options.get(kernel, {})
    kernel_objects += custom_target(
      input: kernel,
      output: kernel.underscorify() + '.o',
      depfile: kernel.underscorify() + '.d',
      command: [
        nvcc, nvcc_flags,
        options.get('architectures', nvcc_architectures),
        # Kernels spell out their fused operations, so that card and emulator agree.
        options.get('flags', ['--fmad=false']),
        '-I', meson.current_source_dir(),
        '-MMD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
      ],
    )
  endif
endforeach

kernel_library = static_library(
  'kernels',
  emulated_sources,
  kernel_objects,
  objects: reused_objects,
  cpp_args: ['-Wno-unknown-pragmas', '-fno-strict-aliasing'] + (have_cuda ? ['-DHAVE_CUDA'] : []),
)
