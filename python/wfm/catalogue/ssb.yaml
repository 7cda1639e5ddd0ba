description: Single-sideband voice
parent: am
bands: [[1.6M, 30M], [50M, 50.5M], [144.1M, 144.4M], [432.1M, 432.4M]]
decoder: Gqrx or SDR++
bandwidth: [0, 4.5k]
duration: [0.05, 1e9]
hangover: 0.3
report_interval: 1
repeat_gap: 0.8
is_voice: true
colour: '#ff9e80'
