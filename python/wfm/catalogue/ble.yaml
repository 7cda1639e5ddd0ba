# Bluetooth Low Energy at 1 and 2 Mbaud. The longest coded packet takes 17 ms.
bandwidth: [550k, 2.8M]
duration: [4e-5, 0.04]
lowest_rate: 1.5M
colour: '#69f0ae'
