description: LoRa, as LoRaWAN and Meshtastic use it
parent: chirp
bands: [[433.05M, 434.79M], [863M, 870M], [902M, 928M]]
decoder: gr-lora_sdr
bandwidth: [6k, 2M]
duration: [4e-4, 60]  # the shortest packet is 20 symbols of 32 chips
lowest_rate: 8k
hangover: 0.002
report_interval: 10
tried_on_air: true
colour: '#ff7961'
