description: Amplitude modulation, as broadcasters and aircraft use it for speech and music
is_family: true
bands: [[148k, 284k], [520k, 1710k], [2.3M, 27.5M], [118M, 137M], [225M, 400M]]
decoder: Gqrx or SDR++
passband: 16k
bandwidth: [0, 250k]
duration: [0.05, 1e9]
hangover: 0.05
report_interval: 1
repeat_gap: 0.5
is_voice: true
colour: '#ff8a80'
