# Frequency-shift keying.
is_family: true
bandwidth: [50, 8M]
duration: [3e-5, 1e9]
repeat_gap: 0.06
colour: '#82b1ff'
