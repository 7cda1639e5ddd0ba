description: Many orthogonal subcarriers, with a cyclic prefix
is_family: true
bandwidth: [2k, 1e9]
duration: [1.6e-5, 1e9]
report_interval: 1
repeat_gap: 0.06
colour: '#ffe0b2'
