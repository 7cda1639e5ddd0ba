description: Whatever has no name
repeat_gap: 0.06
report_interval: 1
colour: '#ffffff'
decoder_rate: 250k
