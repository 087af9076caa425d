void check(int size, int lowest, int bins, int blocks, int threads) {
    Buffer<float> inp("inp", size);
    Buffer<int> counts("counts", bins);
    // Some values miss the bins narrowly, and in a large case some miss them by 65,536.
    inp.fill_between(lowest - 1, lowest + bins + 1, 4);
    if (size > 100) inp.fill([&](int i) { return i % 50 ? inp[i] : inp[i] + 65536; });
    // So near an edge that a float loses the difference when `lowest` is subtracted first.
    if (size > 100) inp.fill([&](int i) { return i == 1 ? -1e-6f : inp[i]; });
    counts.fill([](int) { return 0; });

    histogram<<<blocks, threads, bins * sizeof(int)>>>(inp.data(), size, counts.data(), lowest, bins);

    expect(counts, [&](int bin) {
        int count = 0;
        for (int i = 0; i < size; i++) count += inp[i] >= lowest + bin && inp[i] < lowest + bin + 1;
        return count;
    });
    expect_owners(inp, [=](int i) { return i % (blocks * threads); });
    expect_writes_a_block(counts, bins);
    expect_writes_a_thread(counts, (bins + threads - 1) / threads);
    expect_no_other_memory();
    expect_shared_memory();
    expect_whole_blocks_at_barriers();
}
