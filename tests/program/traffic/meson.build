cli_tests += files('test_traffic_counts.py')
window_tests += files('test_diagrams_window.py')
