"""Threads, processes, signals, pickles and memory."""

import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import antidiag
import pytest
from interpreter import run_python
from program import unsanitized
from sequences import GLOBINS, HBA, only_sequence, random_dna, read_fasta

QUERY, TARGETS = only_sequence(HBA), list(read_fasta(GLOBINS).values())
ENDLESS = random_dna(1, 400_000), random_dna(2, 400_000)


def slow_aligner():
    return antidiag.Aligner(device="cpu", simd="scalar", threads=2)


def test_results_outlive_their_aligner_and_their_inputs():
    aligner = antidiag.Aligner(preset="water")
    query = bytearray(QUERY.encode())
    found = aligner.search(query, aligner.database(target.lower() for target in TARGETS))
    first, shown = found[0], [str(hit) for hit in found]
    query[:] = b"W"
    del aligner
    for match in range(1, 300):  # pushes its scoring out of the cache
        antidiag.Aligner(match=match)
    gc.collect()
    assert [str(hit) for hit in found] == shown
    del found
    assert str(first) == shown[0]


def test_everything_pickles():
    aligner = antidiag.Aligner(matrix="PAM250", threads=1, max_memory="64M", identity_of="whole")
    database = aligner.database(TARGETS)
    found = aligner.search(QUERY, database)
    copies = pickle.loads(pickle.dumps((aligner, database, found)))
    assert repr(copies[0]) == repr(aligner) and "PAM250" in repr(aligner)
    assert copies[0].search(QUERY, copies[1]) == copies[2] == found
    assert [(str(hit), hit.target, hit.identity) for hit in copies[2]] == [
        (str(hit), hit.target, hit.identity) for hit in found
    ]
    assert found[0] != found[1] and len({*found, *copies[2]}) == len(found)


def test_an_alignment_shows_well():
    found = antidiag.align("GATTACAGATTACA", "GATTACGATTACA")
    assert repr(found) == "<Alignment score=19 strand=+ query[0:14] target[0:13] cigar='6=1I7='>"
    assert found.runs == [(6, "="), (1, "I"), (7, "=")]
    assert 'GATTAC<span style="background:#30a0e055">-</span>GATTACA' in found._repr_html_()
    long = antidiag.align(ENDLESS[0][:4000], ENDLESS[0][:4000])._repr_html_()
    assert long.count("Query ") == 50 and "print() shows the rest" in long
    hits = antidiag.Aligner().search(QUERY, TARGETS * 3, top=12)
    assert hits._repr_html_().count("<tr>") == repr(hits).count("\n") == 11
    assert repr(hits[:0]) == "0 alignments"


def test_alignments_of_several_calls_may_be_gathered():
    first = antidiag.align("GATTACA", "GATTACA")
    second = antidiag.align("GGGGACAT", "ACATTTTTTTTTTTTT", preset="water")
    both = antidiag.Alignments([first, second])
    assert both.summary() == [(0, 0, 1, 100, 100, 100), (0, 0, 1, 50, 25, 100)]
    assert second.evalue is None and repr(both).endswith("2 alignments")


def test_threads_share_an_aligner_and_its_databases():
    aligner = antidiag.Aligner(device="cpu")

    def search(query):
        return aligner.search(query, aligner.database(TARGETS * 4))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(search, TARGETS * 5)) == list(map(search, TARGETS)) * 5


def test_a_long_call_lets_other_threads_run_and_stops_when_progress_raises():
    aligner, shares = slow_aligner(), []
    dropped = [aligner.database([QUERY])]

    def progress(share):
        shares.append(share)
        dropped.clear()  # it must wait for the call's end, but not here
        if share > 0:
            raise KeyError("enough")

    with pytest.raises(KeyError, match="enough"):
        aligner.score(*ENDLESS, progress=progress)
    assert 0 < shares[-1] < 1
    assert aligner.score("GATTACA", "GATTACA") == 14


def test_a_call_from_inside_a_call_is_refused():
    aligner = slow_aligner()
    with pytest.raises(RuntimeError, match="inside its own call"):
        aligner.score(*ENDLESS, progress=lambda _: aligner.score("ACGT", "ACGT"))


@pytest.mark.parametrize(
    "call",
    [
        "align(query, target)",
        "align_pairs([query] * 9, [target] * 9)",
        "split(query, target)",
        "search(query, aligner.database([target] * 9))",
    ],
)
def test_ctrl_c_stops_a_long_call(call, tmp_path):
    script = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        aligner = antidiag.Aligner(device="cpu", simd="scalar")
        query, target = endless_pair()
        try:
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            aligner.{call}
        except KeyboardInterrupt:
            print(aligner.score("GATTACA", "GATTACA"))
    """
    assert run_python(script, tmp_path) == "14.0"


def test_ctrl_c_stops_a_wait_for_another_thread_and_python_exits_beside_it(tmp_path):
    script = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        aligner, running = antidiag.Aligner(device="cpu", simd="scalar"), threading.Event()
        options = {"progress": lambda share: running.set()}
        threading.Thread(None, aligner.score, None, endless_pair(), options, daemon=True).start()
        running.wait()
        try:
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            aligner.score("ACGT", "ACGT")
        except KeyboardInterrupt:
            print("stopped")
    """
    assert run_python(script, tmp_path) == "stopped"


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_pool_of_processes(method, tmp_path):
    script = f"""
        aligner = antidiag.Aligner(device="cpu", threads=3)
        targets = [dna(seed, 500) for seed in range(300)]
        database = aligner.database(targets)
        def inherited(query):
            return aligner.search(query, database)
        if __name__ == "__main__":
            queries = targets[:4]
            expected = list(map(inherited, queries))  # starts the threads that a fork loses
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                assert pool.map(inherited, queries) == expected
                assert pool.starmap(aligner.search, [(q, database) for q in queries]) == expected
            print([hits[0].target for hits in map(inherited, queries)])
    """
    assert run_python(script, tmp_path) == "[0, 1, 2, 3]"


@unsanitized
def test_a_fork_beside_a_running_call(tmp_path):
    script = """
        aligner, running = antidiag.Aligner(device="cpu", simd="scalar"), threading.Event()
        database = aligner.database(["GATTACA"])
        options = {"progress": lambda share: running.set()}
        threading.Thread(None, aligner.score, None, endless_pair(), options, daemon=True).start()
        running.wait()
        if os.fork() == 0:
            print(aligner.search("GATTACA", database)[0].score, flush=True)
            del aligner, database
            sys.exit()
        assert os.wait()[1] == 0
    """
    assert run_python(script, tmp_path) == "14.0"


@unsanitized
def test_a_million_calls_do_not_grow_memory(tmp_path):
    script = """
        aligner = antidiag.Aligner(device="cpu")
        def others(target):
            hits = aligner.search([b"GATTACA"], aligner.database([target]), min_score=1)
            pickle.loads(pickle.dumps(hits))[0].differences(), hits.summary(), str(hits[0])
            aligner.align_pairs([target], [target]), aligner.usage, antidiag.Aligner(threads=1)
            for bad in (None, "!", ""):
                try:
                    aligner.align_pairs([target, bad], [target])
                except (TypeError, ValueError):
                    pass
        def resident_after(calls):
            for at in range(calls):
                target = "GATTACA" + "ACGT"[at % 4]
                aligner.align("GATTACAT", target).cigar
                if at % 200 == 0:
                    others(target)
            with open("/proc/self/statm") as file:
                return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        before = resident_after(50_000)
        print(resident_after(1_000_000) - before)
    """
    assert int(run_python(script, tmp_path)) < 200_000
