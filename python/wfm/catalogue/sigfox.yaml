# The uplink, at 100 or 600 baud: 0.18 to 2.1 s a frame, of 112 bits or more.
bandwidth: [40, 2.5k]
duration: [0.15, 3]
fewest_cycles: 70
lowest_rate: 2k
colour: '#80deea'
