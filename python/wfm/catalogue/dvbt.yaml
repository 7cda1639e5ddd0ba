# Television in channels of 5 to 8 MHz, which never stops.
bandwidth: [4M, 8.5M]
duration: [0.02, 1e9]
lowest_rate: 900k
colour: '#ba9cff'
