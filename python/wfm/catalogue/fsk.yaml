description: Frequency-shift keying, as sensors, car keys and telemetry send it
is_family: true
bands: [[314M, 316M], [433.05M, 434.79M], [863M, 870M], [902M, 928M], [2400M, 2483.5M]]
decoder: rtl_433 or Universal Radio Hacker
decoder_rate: 250k
bandwidth: [50, 8M]
duration: [3e-5, 1e9]
report_interval: 1
repeat_gap: 0.06
tried_on_air: true
colour: '#82b1ff'
