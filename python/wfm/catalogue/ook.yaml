description: On-off keying, as remotes, doorbells and weather sensors send it
is_family: true
bands: [[314M, 316M], [433.05M, 434.79M], [863M, 870M], [902M, 928M]]
decoder: rtl_433
decoder_rate: 250k
bandwidth: [0, 6M]
duration: [5e-5, 1e9]
hangover: 0.01
report_interval: 1
repeat_gap: 0.15  # a remote repeats its message for as long as its key is down
tried_on_air: true
colour: '#ea80fc'
