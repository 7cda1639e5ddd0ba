# Every technology that is not listed is trained as `unknown`.
extends: technology
name: short-range
labels: [wifi, lte, nr, dvbt, ble, zigbee, noise, unknown]
finetune: {epochs: 10}
