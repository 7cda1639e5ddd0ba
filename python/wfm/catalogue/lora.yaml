# Chirps of 7.8 to 1625 kHz. The shortest packet is 20 symbols of 32 chips.
bandwidth: [6k, 2M]
duration: [4e-4, 60]
lowest_rate: 8k
colour: '#ff7961'
