# On-off keying. A remote repeats its message for as long as its key is down.
is_family: true
bandwidth: [0, 6M]
duration: [5e-5, 1e9]
repeat_gap: 0.15
colour: '#ea80fc'
