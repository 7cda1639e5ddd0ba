description: Analogue frequency modulation
is_family: true
decoder: Gqrx or SDR++
bandwidth: [300, 40M]
duration: [2e-3, 1e9]
fewest_cycles: 300
hangover: 0.01
report_interval: 1
is_voice: true
colour: '#ffd54f'
