"""Pre-train the paper's encoder on synthetic captures, then fine-tune it to tell three of them apart.

Usage: pretrain_and_finetune.py [SCENES]. It writes encoder.npz and model.onnx.
"""

import sys
from dataclasses import replace

from gnuradio.wfm import train
from gnuradio.wfm.train.data.sources import DataSpec

scenes = int(sys.argv[1]) if sys.argv[1:] else 2000
shares = {"wifi": 1.0, "lora": 1.0, "ook": 1.0}
recipe = replace(
    train.load_recipe("paper-encoder"), name="three", data=(DataSpec("synth", shares=shares, scenes=scenes, windows=1),)
)
train.pretrain(recipe, "encoder.npz")
model = train.finetune(replace(recipe, start="encoder.npz", held_out=0.2), "model.onnx")
print(model.card.scores["held_out"])
