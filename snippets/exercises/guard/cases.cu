void check(int size, int blocks, int threads) {
    Buffer<int> inp("inp", size), out("out", size);
    // Up to the largest number whose square fits an int. The small cases stay easy to read.
    int limit = size > 1000 ? 46340 : 99;
    inp.fill_between(-limit, limit);

    square_each<<<blocks, threads>>>(inp.data(), out.data(), size);

    expect(out, [&](int i) { return inp[i] * inp[i]; });
    expect_one_element_a_thread(out);
    expect_owners(inp, [](int i) { return i; });
}
