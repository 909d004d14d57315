window_tests += files('test_frame_window.py')
