# Every technology that is not listed is trained as `unknown`.
extends: technology
name: long-range
labels: [lora, sigfox, wisun, halow, ook, fsk, noise, unknown]
finetune: {epochs: 10}
