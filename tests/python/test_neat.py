import copy
import pickle
import random
import subprocess
import sys

import cuport
import neat
import numpy as np
import pytest
import torch
from cuport.neat import Population
from torch.fx.experimental.proxy_tensor import make_fx

SIZE = 40


def evolve(checkout, feed_forward):
    """Genomes with every function, disabled links and dead nodes, and their configuration."""
    kinds = (neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet)
    config = neat.Config(*kinds, neat.DefaultStagnation, checkout / "tests/linux/neat/neat.cfg")
    config.pop_size = SIZE
    config.genome_config.feed_forward = feed_forward
    genomes = list(neat.Population(config, seed=1).population.items())
    for _, genome in genomes:
        for _ in range(random.randrange(25)):
            genome.mutate(config.genome_config)
    return genomes, config


@pytest.fixture(scope="module")
def generation(checkout):
    return evolve(checkout, feed_forward=True)


def samples(*shape):
    return np.random.default_rng(0).uniform(-1, 1, (*shape, 3)).astype(np.float16).astype(float)


def by_neat_python(genomes, config, x):
    networks = [neat.nn.FeedForwardNetwork.create(genome, config) for _, genome in genomes]
    rows = np.broadcast_to(x, (len(genomes), *x.shape[1:])).tolist()
    return np.array([[net.activate(each) for each in row] for net, row in zip(networks, rows)])


@pytest.mark.parametrize("rows", [SIZE, 1])
@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-9), ("float32", 2e-3)])
def test_numpy_arrays_give_neat_pythons_values(generation, device, rows, dtype, tolerance):
    x = samples(rows, 9)
    y = Population.from_genomes(*generation, device=device).activate(x.astype(dtype))
    assert (type(y), y.dtype) == (np.ndarray, dtype)
    np.testing.assert_allclose(y, by_neat_python(*generation, x), tolerance, tolerance)


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("moves", [False, True])
def test_tensors_keep_their_type_and_device(generation, device, dtype, moves):
    x = torch.tensor(samples(9, SIZE), dtype=dtype, device=device).transpose(0, 1)
    y = Population.from_genomes(*generation, device="cpu" if moves else x.device).activate(x)
    assert (y.dtype, y.device) == (dtype, x.device)
    expected = torch.tensor(by_neat_python(*generation, x.cpu().double().numpy()))
    tolerance = 1e-9 if dtype == torch.float64 else 1e-2
    torch.testing.assert_close(y.cpu().double(), expected, rtol=tolerance, atol=tolerance)


def test_takes_reversed_broadcast_and_empty_arrays_and_lists(generation):
    population = Population.from_genomes(*generation)
    x = samples(1, 5)
    y = population.activate(x)
    np.testing.assert_array_equal(population.activate(x[:, ::-1]), y[:, ::-1])
    np.testing.assert_array_equal(population.activate(np.broadcast_to(x, (SIZE, 5, 3))), y)
    np.testing.assert_array_equal(population.activate(x.tolist()), y)
    assert population.activate(x[:, :0]).shape == (SIZE, 0, 2)


def test_reproducible_results_have_the_same_bits_on_the_gpu(generation, gpu):
    x = samples(SIZE, 33).astype(np.float32)
    on_cpu, on_gpu = (
        Population.from_genomes(*generation, device, reproducible=True).activate(x)
        for device in ("cpu", gpu)
    )
    assert on_cpu.tobytes() == on_gpu.tobytes()


def test_recurrent_networks_remember_until_reset(checkout, device):
    genomes, config = evolve(checkout, feed_forward=False)
    population = Population.from_genomes(genomes, config, device)
    networks = [neat.nn.RecurrentNetwork.create(genome, config) for _, genome in genomes]
    for step, x in enumerate(samples(6, SIZE, 1)):
        if step == 2:
            population.reset(np.arange(SIZE).reshape(SIZE, 1) % 2 == 0)
        if step == 4:
            population.reset()
        for network in {2: networks[::2], 4: networks}.get(step, []):
            network.reset()
        expected = [[net.activate(row[0].tolist())] for net, row in zip(networks, x)]
        np.testing.assert_allclose(population.activate(x), expected, 1e-9, 1e-9)
    with pytest.raises(ValueError, match=r"batch of 2, .* Call reset"):
        population.activate(samples(SIZE, 2))


def link(genome, *keys):
    for key in keys:
        gene = neat.genes.DefaultConnectionGene(key, innovation=0)
        gene.weight, gene.enabled = 1.0, True
        genome.connections[key] = gene


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda genome: link(genome, (0, 1), (1, 0)), "cycle"),
        (lambda genome: link(genome, (777777, 0)), "777777"),
        (lambda genome: setattr(genome.nodes[0], "activation", "sinc"), "sinc"),
        (lambda genome: setattr(genome.nodes[0], "bias", float("nan")), "bias"),
        (lambda genome: setattr(genome.nodes[0], "bias", None), "bias is None"),
    ],
)
def test_a_bad_genome_is_named(generation, spoil, message):
    genomes, config = generation
    spoiled = copy.deepcopy(genomes[0][1])
    spoil(spoiled)
    with pytest.raises(ValueError, match=f"4242.*{message}"):
        Population.from_genomes([*genomes, (4242, spoiled)], config)


def test_refuses_a_redefined_function(checkout):
    genomes, config = evolve(checkout, feed_forward=True)
    config.genome_config.add_activation("sigmoid", lambda z: z)
    with pytest.raises(ValueError, match='redefines "sigmoid"'):
        Population.from_genomes(genomes, config)


def test_refuses_bad_arguments(generation):
    genomes, config = generation
    population = Population.from_genomes(genomes, config)
    with pytest.raises(ValueError, match=r"\[4, 3\], but must have shape \[40 or 1, batch, 3\]"):
        population.activate(samples(4))
    with pytest.raises(TypeError, match="x is int64"):
        population.activate(np.ones((1, 4, 3), np.int64))
    with pytest.raises(TypeError, match=r"pairs, but item 0 is a .*DefaultGenome"):
        Population.from_genomes([genome for _, genome in genomes], config)
    with pytest.raises(ValueError, match="empty"):
        Population.from_genomes([], config)
    with pytest.raises(ValueError, match="tpu"):
        Population.from_genomes(genomes, config, "tpu")
    with pytest.raises(RuntimeError, match="GPU"):
        Population.from_genomes(genomes, config, f"cuda:{cuport.gpu_count()}")


def test_the_example_evolves_and_agrees_with_neat_python(checkout, device):
    example = checkout / "examples/08_neat_python/evolve.py"
    arguments = ["--device", device, "--generations", "3", "--samples", "50", "--networks", "50"]
    output = subprocess.check_output([sys.executable, example, *arguments], text=True)
    assert "times as fast" in output


def test_gyms_shape_has_no_batch(generation, device):
    x = samples(SIZE)
    y = Population.from_genomes(*generation, device=device, threads=1).activate(x)
    np.testing.assert_allclose(y, by_neat_python(*generation, x[:, None])[:, 0], 1e-9, 1e-9)


@pytest.mark.parametrize("as_tensors", [False, True])
@pytest.mark.parametrize("batch", [1, 11])
def test_finished_episodes_are_skipped_and_a_pickle_goes_on(checkout, device, as_tensors, batch):
    genomes, config = evolve(checkout, feed_forward=False)
    population = Population.from_genomes(genomes, config, device=device)
    create = neat.nn.RecurrentNetwork.create
    networks = [[create(genome, config) for _ in range(batch)] for _, genome in genomes]
    generator = np.random.default_rng(1)
    for _ in range(4):
        x, active = (
            generator.uniform(-1, 1, (SIZE, batch, 3)),
            generator.random((SIZE, batch)) < 0.6,
        )
        right = np.zeros((SIZE, batch, config.genome_config.num_outputs))
        for n, b in zip(*active.nonzero()):
            right[n, b] = networks[n][b].activate(x[n, b].tolist())
        given = [torch.tensor(each, device=device) if as_tensors else each for each in (x, active)]
        y = population.activate(*given)
        np.testing.assert_allclose(y.cpu() if as_tensors else y, right, 1e-9, 1e-9)
        population = pickle.loads(pickle.dumps(population))
    with pytest.raises(ValueError, match=rf"must be bool of shape \[{SIZE}, {batch}\]"):
        population.activate(x, active[1:])


def test_networks_in_continuous_time_are_refused_by_name(checkout):
    genomes, config = evolve(checkout, feed_forward=False)
    config.genome_config.time_constant_init_mean = 0.01
    with pytest.raises(ValueError, match="CTRNN"):
        Population.from_genomes(genomes, config)
    config.genome_config.node_gene_type = neat.iznn.IZNodeGene
    with pytest.raises(ValueError, match="spiking"):
        Population.from_genomes(genomes, config)


def test_a_needed_gradient_is_not_dropped(generation):
    population, x = Population(*generation), samples(1, 4)
    with pytest.raises(RuntimeError, match="`x` requires a gradient"):
        population.activate(torch.tensor(x, requires_grad=True))
    with torch.no_grad():
        y = population.activate(torch.tensor(x, requires_grad=True))
    np.testing.assert_allclose(y, by_neat_python(*generation, x), 1e-9, 1e-9)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("trace", [torch.jit.trace, lambda f, x: make_fx(f)(x)])
def test_tracing_is_refused(generation, trace):
    population, x = Population(*generation), samples(1)
    with pytest.raises(RuntimeError, match=r"Population\.activate"):
        trace(lambda x: population.activate(x), torch.tensor(x))
    with pytest.raises(RuntimeError, match=r"Population\.activate"):
        trace(lambda active: torch.tensor(population.activate(x, active)), torch.ones(SIZE) > 0)


@pytest.mark.filterwarnings("error:Dynamo does not know")
def test_torch_compile_takes_one_step_for_each_call(checkout):
    population = Population(*evolve(checkout, feed_forward=False))
    twin = copy.deepcopy(population)
    compiled = torch.compile(lambda x: population.activate(-x) + 1, backend="eager")
    for x in torch.tensor(samples(3, SIZE, 2)):
        torch.testing.assert_close(compiled(x), twin.activate(-x) + 1)
