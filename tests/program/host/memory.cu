// Slips with the host's arrays and with copies. The first argument names one, and a second asks for
// its sound twin. Tests find lines by their last comments.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

const int N = 64;
const size_t BYTES = N * sizeof(float);
int slip;
float table[N];
volatile float sink;

__global__ void twice(float *to, const float *from) { to[threadIdx.x] = 2 * from[threadIdx.x]; }
__global__ void poke(float *to, int index) { to[index] = 1; } // looped

void add_up(const float *values)
{
    for (int i = 0; i < N; i++) sink = sink + values[i];
}

// It leaves its frame by an exception that a library throws.
void parse(const char *text)
{
    int a[3] = {0}, b[5] = {0}, c[7] = {0};
    sink = a[slip] + b[slip] + c[slip] + std::stoi(text);
}

// What a right program does with its memory.
void churn()
{
    try {
        parse("no number");
    } catch (const std::invalid_argument &) {
        [] { float fresh[4 * N] = {0}; for (int i = 0; i < 4; i++) add_up(fresh + i * N); }();
    }
    std::vector<std::string> words;
    for (int i = 0; i < 5000; i++) {
        std::string text(std::to_string(i).append(i % 90, 'x').c_str());
        text.append(i % 200, 'y');
        for (char letter : text) sink = letter;
        words.push_back(text);
        if (i % 7 == 0) words.erase(words.begin()), words.shrink_to_fit();
        if (words.size() > 20) words.clear();
        char *grown = (char *)realloc(strdup(text.c_str()), 400 + i % 9);
        memset(grown, 0, 400 + i % 9);
        free(grown);
    }
}

int main(int argc, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    slip = argc == 2;
    float local[N] = {0}, got[N] = {0};
    float *heap = (float *)calloc(N, sizeof(float));
    float *in, *out, *managed;
    cudaMalloc(&in, BYTES); // leak
    cudaMalloc(&out, BYTES);
    cudaMallocManaged(&managed, 3 * sizeof(float));

    if (is("malloc")) for (int i = 0; i < N + slip; i++) heap[i] = i; // malloc
    if (is("before")) sink = heap[-slip]; // before
    if (is("local")) local[N - 1 + slip] = 1; // local
    if (is("global")) sink = table[N - 1 + slip]; // global
    if (is("managed")) managed[2 + slip] = 1; // managed
    if (is("memcpy")) memcpy(heap + slip, local, BYTES - slip); // memcpy
    if (is("new")) {
        int *counts = new int[5];
        for (int i = 0; i <= 4 + slip; i++) counts[i] = i; // new
        for (int i = 0; i <= 4 + slip; i++) sink = counts[i];
        delete[] counts;
    }
    if (is("vector")) {
        std::vector<float> values;
        for (int i = 0; i < 5; i++) values.push_back(i);
        sink = values[4 + slip]; // vector
    }
    if (is("page")) {
        // Its marks lie at the start of a page, where memrchr() takes a path of its own.
        int *early;
        do {
            early = (int *)malloc(5 * sizeof(int));
        } while ((size_t)early % 32768 / 128 != 1);
        early[4 + slip] = 1; // page
    }
    if (is("scoped")) {
        { float wide[N] = {0}; add_up(wide); }
        { float narrow[10] = {0}; sink = narrow[9 + slip]; } // scoped
    }
    if (is("null")) cudaMemcpy(slip ? nullptr : in, got, BYTES, cudaMemcpyHostToDevice); // null
    if (is("sized")) {
        float sized[argc];
        sized[2] = sized[0] = 1; // sized
        sink = sized[0];
    }
    if (is("freed")) {
        float *gone = (float *)calloc(N, sizeof(float));
        if (slip) free(gone);
        sink = gone[1]; // freed
    }
    if (is("freed-twice")) {
        float *gone = new float[N];
        if (slip) delete[] gone;
        delete[] gone; // freed-twice
    }
    if (is("freed-managed")) {
        float *gone;
        cudaMallocManaged(&gone, BYTES);
        if (slip) cudaFree(gone);
        gone[0] = 1; // freed-managed
        cudaFree(gone);
    }
    if (is("wrong-free") && slip) free(in); // wrong-free
    if (is("device-memcpy")) memcpy(got, slip ? in : local, BYTES - slip); // device-memcpy
    if (is("device-printf")) printf("%.1s\n", slip ? (char *)in : ""); // device-printf
    if (is("wild")) *(float *)((size_t)heap ^ (size_t)slip << 62) = 1; // wild
    if (is("churn")) churn();
    if (is("looped")) {
        float *parts[3];
        for (int k = 0; k < 3; k++) cudaMalloc(&parts[k], BYTES);
        poke<<<1, 1>>>(parts[2], N - 1 + slip);
        cudaMemcpy(got, parts[2] + N - 1, sizeof(float), cudaMemcpyDeviceToHost);
        for (float *part : parts) cudaFree(part);
    }

    size_t sent = slip && is("short-in") ? N : BYTES, fetched = slip && is("short-out") ? N : BYTES;
    const float *source = slip && is("long-in") ? heap + 1 : heap;
    cudaMemcpy(in, source, sent, cudaMemcpyHostToDevice); // copy in
    if (is("kind")) cudaMemcpy(out, in, BYTES, slip ? cudaMemcpyHostToDevice : cudaMemcpyDefault); // kind
    twice<<<1, N>>>(out, in); // launch
    if (is("wrong-way") || is("reset")) cudaMemcpy(out, got, BYTES, cudaMemcpyHostToDevice); // wrong-way
    if (is("reset") || (is("wrong-way") && !slip)) twice<<<1, N>>>(out, in); // again
    if (is("first-part")) cudaMemcpy(local, out, N, cudaMemcpyDeviceToHost), sink = local[0];
    float *target = slip && is("long-out") ? got + 1 : got;
    bool forgets = slip && (is("wrong-way") || is("forgotten") || is("reset"));
    if (!forgets) cudaMemcpy(target, slip && is("other-array") ? in : out, fetched, cudaMemcpyDeviceToHost); // copy out
    add_up(got);

    if (!(is("leak") && slip)) cudaFree(in), cudaFree(out), cudaFree(managed);
    free(heap);
}
