# 5G cells. An idle one sends only its sync blocks, 3.6 MHz wide or more, every 20 ms.
bandwidth: [1.5M, 400M]
duration: [3e-5, 1e9]
lowest_rate: 3M
repeat_gap: 0.025
colour: '#f06292'
