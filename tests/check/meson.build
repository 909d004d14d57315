c_tests += {'finding': files('finding.c')}
