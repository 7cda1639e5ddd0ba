description: Narrow FM voice, as two-way radios, boats and amateurs use it
parent: fm
bands: [[26.9M, 29.7M], [136M, 174M], [400M, 470M]]
decoder: Gqrx or SDR++
passband: 16k
bandwidth: [0, 22k]
duration: [0.05, 1e9]
hangover: 0.05
report_interval: 1
repeat_gap: 0.1
is_voice: true
tried_on_air: true
colour: '#ffe57f'
evidence:  # a digital squelch code, on a channel with no voice
  - {symbol_rates: [134.4], tolerance: 0.01, deviation: [100, 1000]}
