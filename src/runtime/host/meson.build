# Watches what the host's code does around its CUDA calls.
