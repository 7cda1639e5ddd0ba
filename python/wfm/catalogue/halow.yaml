# IEEE 802.11ah, in channels of 1 to 16 MHz.
bandwidth: [600k, 17M]
duration: [2e-4, 1e9]
lowest_rate: 800k
colour: '#ffccbc'
