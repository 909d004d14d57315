window_tests += files('test_frame_window.py', 'test_native_window.py')
