import literal_losses
import pytest
import torch
from gnuradio.wfm.core.front_ends import FrontEndSpec
from gnuradio.wfm.train.encoders import PaperEncoder
from gnuradio.wfm.train.networks import Network, parameter_count
from gnuradio.wfm.train.objectives import objective
from gnuradio.wfm.train.paper_losses import contrastive_loss, half_mask, reconstruction_loss
from gnuradio.wfm.train.recipe import NetworkSpec

PAPER, RAW = NetworkSpec("paper"), FrontEndSpec("raw")


def test_the_paper_s_sizes():
    assert parameter_count(objective("paper", PaperEncoder(PAPER, RAW), False)) == 20_736
    assert parameter_count(Network(PAPER, RAW, 11)) == 12_416 + 129 * 11
    transformer = Network(NetworkSpec("transformer", 128), RAW, 2).encoder
    assert parameter_count(objective("masked", transformer, False)) == pytest.approx(700_000, rel=0.03)


def test_the_encoder_is_the_paper_s_two_layers_on_125_patches():
    encoder, inputs = PaperEncoder(PAPER, RAW), {"channels": torch.randn(3, 2, 4096)}
    patches = torch.stack([inputs["channels"][..., 32 * n : 32 * n + 128] for n in range(125)], dim=2)
    torch.testing.assert_close(
        encoder(inputs), encoder.second(encoder.first(patches).relu()).amax(2).flatten(1), atol=1e-5, rtol=0
    )


@pytest.mark.parametrize("count", [2, 7, 16, 21])
@pytest.mark.parametrize("transcription", [literal_losses.by_loops, literal_losses.by_tensors])
def test_both_losses_and_their_gradients_match_the_equations(count, transcription):
    torch.manual_seed(count)
    layers = first, second, decoder = torch.nn.Sequential(
        torch.nn.Linear(8, 6), torch.nn.Linear(6, 6), torch.nn.Linear(6, 8)
    ).double()
    patches, mask = torch.randn(3, count, 8).double(), half_mask(3, count, torch.device("cpu"))
    z = first(patches).relu()
    ours = reconstruction_loss(patches, decoder(second(z)), mask), contrastive_loss(z, first.bias.relu(), mask)
    literal = transcription(patches, mask, first, second, decoder)
    torch.testing.assert_close(ours, literal, atol=1e-6, rtol=0)
    gradients = [torch.autograd.grad(sum(losses), list(layers.parameters())) for losses in (ours, literal)]
    torch.testing.assert_close(*gradients, atol=1e-6, rtol=0)
