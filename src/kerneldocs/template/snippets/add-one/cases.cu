void check(int size, int blocks, int threads) {
    Buffer<float> inp("inp", size), out("out", size);
    inp.fill_between(-99, 99);

    add_one<<<blocks, threads>>>(inp.data(), out.data(), size);

    expect(out, [&](int i) { return inp[i] + 1; });
    expect_one_element_a_thread(out);
}
