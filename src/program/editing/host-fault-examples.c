/* An example for each kind of fault on the host. */
#include "program/editing/examples.h"

#include <glib/gi18n.h>

const ProgramExample program_host_fault_examples[] = {
    {
        .file = "all-zeros.cu",
        .title = N_("The Result Is All Zeros"),
        .lesson = N_("This program’s kernel seems to do nothing, and CUDA says nothing about it. "
                     "Run it to see why."),
        .slip = "    dim3 block(SIDE, SIDE);\n",
        .cure = "    dim3 block(16, 16);\n",
        .why = N_("A block holds at most 1,024 threads, so a 64×64 table takes a grid of smaller "
                  "blocks."),
    },
    {
        .file = "host-pointer.cu",
        .title = N_("The Kernel Gets the Wrong Array"),
        .lesson = N_("The numbers come back as they went. Run it to see why."),
        .slip = "    double_all<<<1, COUNT>>>(numbers);\n",
        .cure = "    double_all<<<1, COUNT>>>(d_numbers);\n",
        .why = N_("A kernel can reach only the GPU’s memory, so it must be given the copy that is "
                  "there."),
    },
    {
        .file = "short-copy.cu",
        .title = N_("A Copy That Is Too Short"),
        .lesson = N_("Only the first quarter of the results is right. Run it to see why."),
        .slip = "    cudaMemcpy(d_numbers, numbers, COUNT, cudaMemcpyHostToDevice);\n",
        .cure = "    cudaMemcpy(d_numbers, numbers, sizeof numbers, cudaMemcpyHostToDevice);\n",
        .why = N_("cudaMemcpy counts bytes, and a float takes four."),
    },
    {
        .file = "wrong-way.cu",
        .title = N_("A Copy in the Wrong Direction"),
        .lesson =
            N_("The kernel is right, and its result never shows. Run it to see where it goes."),
        .slip = "    double_all<<<1, COUNT>>>(d_numbers);\n"
                "    cudaMemcpy(d_numbers, numbers, sizeof numbers, cudaMemcpyHostToDevice);\n",
        .cure = "    double_all<<<1, COUNT>>>(d_numbers);\n"
                "    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);\n",
        .why =
            N_("The first pointer is where the data goes, and the result has to go to the host."),
    },
    {
        .file = "no-way-back.cu",
        .title = N_("The Result Stays on the GPU"),
        .lesson = N_("The kernel runs, and nothing changes. Run it to see what is missing."),
        .slip = "    double_all<<<1, COUNT>>>(d_numbers);\n",
        .cure = "    double_all<<<1, COUNT>>>(d_numbers);\n"
                "    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);\n",
        .why = N_("The kernel works on a copy, which has to be fetched."),
    },
    {
        .file = "freed-too-soon.cu",
        .title = N_("Memory That Is Freed Too Soon"),
        .lesson =
            N_("This kernel is given memory that is no longer there. Run it to see where it went."),
        .slip = "    cudaFree(d_numbers);\n"
                "    double_all<<<1, COUNT>>>(d_numbers);\n"
                "    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);\n",
        .cure = "    double_all<<<1, COUNT>>>(d_numbers);\n"
                "    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);\n"
                "    cudaFree(d_numbers);\n",
        .why = N_("Memory is freed after its last use."),
    },
    {
        .file = "device-pointer.cu",
        .title = N_("The Host Reads the GPU’s Memory"),
        .lesson = N_("This program dies without a word. Run it to see on which line."),
        .slip = "    printf(\"Twice 21 is %g\\n\", d_numbers[21]);\n"
                "    cudaFree(d_numbers);\n",
        .cure = "    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);\n"
                "    cudaFree(d_numbers);\n"
                "    printf(\"Twice 21 is %g\\n\", numbers[21]);\n",
        .why = N_("The host cannot reach the GPU’s memory. It has to copy the numbers back first."),
    },
    {
        .file = "host-overrun.cu",
        .title = N_("The Host Goes Past Its Own Array"),
        .lesson = N_("The fault is not always in the kernel. Run it to see where this one is."),
        .slip = "    for (int i = 0; i <= COUNT; i++)\n",
        .cure = "    for (int i = 0; i < COUNT; i++)\n",
        .why = N_("An array of 64 ends at number 63."),
    },
    {
        .file = "wrong-format.cu",
        .title = N_("A Right Answer, Printed Wrongly"),
        .lesson = N_("The result is right until it is printed. Run it to see why."),
        .slip = "    printf(\"Twice 21 is %d\\n\", numbers[21]);\n",
        .cure = "    printf(\"Twice 21 is %g\\n\", numbers[21]);\n",
        .why = N_(
            "printf takes the format’s word for what it is given, and a float is no whole number."),
    },
    {
        .file = "leak.cu",
        .title = N_("Memory That Is Never Freed"),
        .lesson = N_("This program is right, and forgets something. Run it to see what."),
        .slip = "    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);\n",
        .cure = "    cudaMemcpy(numbers, d_numbers, sizeof numbers, cudaMemcpyDeviceToHost);\n"
                "    cudaFree(d_numbers);\n",
        .why = N_("What cudaMalloc gives stays taken until cudaFree, or until the program ends."),
    },
    {
        .file = "no-wait.cu",
        .title = N_("Reading Before the Kernel Ends"),
        .lesson =
            N_("The host and the kernel share this memory. Run it to see who gets there first."),
        .slip = "    double_all<<<1, COUNT>>>(numbers);\n",
        .cure = "    double_all<<<1, COUNT>>>(numbers);\n"
                "    cudaDeviceSynchronize();\n",
        .why = N_("A launch only starts the kernel. The host goes on at once, unless it is told to "
                  "wait."),
    },
    {
        .file = "two-streams.cu",
        .title = N_("Two Streams, One Array"),
        .lesson = N_("Two launches work on the same numbers. Run it to see what orders them."),
        .slip = "    double_all<<<1, COUNT, 0, second>>>(d_numbers);\n",
        .cure = "    cudaStreamSynchronize(first);\n"
                "    double_all<<<1, COUNT, 0, second>>>(d_numbers);\n",
        .why = N_(
            "Work in different streams may run at the same time, unless one waits for the other."),
    },
    {
        .file = "early-timer.cu",
        .title = N_("A Kernel That Takes No Time"),
        .lesson = N_("This program times its kernel. Run it to see what it really measures."),
        .slip = "    clock_t end = clock();\n",
        .cure = "    cudaDeviceSynchronize();\n"
                "    clock_t end = clock();\n",
        .why = N_("A launch returns before the kernel has ended, so the host must wait before it "
                  "reads the clock."),
    },
    {0},
};
