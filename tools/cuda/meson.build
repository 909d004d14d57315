# Finds the CUDA Toolkit. Meson's own CUDA support cannot link the static runtime into a C program.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', '/opt/cuda/bin/nvcc',
  required: get_option('cuda'))
have_cuda = nvcc.found()
cuda = declare_dependency()

if have_cuda
  nvcc_path = run_command('readlink', '-f', nvcc.full_path(), check: true).stdout().strip()
  toolkit = fs.parent(fs.parent(nvcc_path))
  cuda_library_dir = ''
  cuda_include_flags = []
  multiarch = host_machine.cpu_family() + '-linux'
  foreach folder : ['lib64', 'lib', 'targets' / multiarch / 'lib', 'lib' / multiarch + '-gnu']
    if cuda_library_dir == '' and fs.exists(toolkit / folder / 'libcudart_static.a')
      cuda_library_dir = toolkit / folder
    endif
  endforeach
  foreach folder : ['include', 'targets' / multiarch / 'include']
    if toolkit != '/usr' and fs.exists(toolkit / folder / 'cuda_runtime_api.h')
      cuda_include_flags += ['-isystem', toolkit / folder]
      config.set_quoted('CUDA_INCLUDE_DIR', toolkit / folder)
    endif
  endforeach
  cuda_major = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split('.')[0]
  have_cuda = get_option('cuda').require(
    cuda_library_dir != '' and cuda_major.to_int() >= 12,
    error_message: 'the CUDA Toolkit must be 12 or later, with its static runtime',
  ).allowed()
endif

if have_cuda
  cuda = declare_dependency(
    compile_args: cuda_include_flags,
    dependencies: [
      cc.find_library('cudart_static', dirs: cuda_library_dir, static: true),
      cc.find_library('rt'),
    ],
  )

  known_codes = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
  nvcc_architectures = []
  ptx = ''
  foreach number : get_option('gpu_architectures')
    if 'sm_' + number in known_codes
      nvcc_architectures += f'-gencode=arch=compute_@number@,code=sm_@number@'
      # Cards that are not in the list compile this when they first load a kernel.
      ptx = (ptx == '' or number.to_int() <= 90) ? number : ptx
    endif
  endforeach
  assert(ptx != '', 'nvcc knows none of gpu_architectures')
  nvcc_architectures += f'-gencode=arch=compute_@ptx@,code=compute_@ptx@'
  nvcc_flags = ['-std=c++17', '-O2', '-lineinfo', '-Xcompiler=-fPIC', '-Wno-deprecated-gpu-targets']
  nvcc_flags += get_option('werror') ? ['-Werror=all-warnings'] : []

  config.set('HAVE_CUDA', true)
  config.set('HAVE_NVRTC', cc.has_header('nvrtc.h', args: cuda_include_flags))
  config.set('HAVE_CUBLAS', cc.has_header('cublas_api.h', args: cuda_include_flags))
  config.set_quoted('CUDA_MAJOR', cuda_major)
  config.set_quoted('CUDA_LIBRARY_DIR', cuda_library_dir)
endif

summary('CUDA', have_cuda ? nvcc.full_path() : 'no (toolkit 12 or 13 not found): emulated GPU only')
