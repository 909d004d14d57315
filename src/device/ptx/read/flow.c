/* Puts a function's basic blocks in the order in which divergent lanes meet again.
 *
 * A warp always runs those of its lanes that are furthest behind. They catch up with the others
 * if every branch leads forwards, except one at the very end of each loop. The compiler's own
 * order does not promise that, since it moves rare paths out of the way. */
#include "device/ptx/read/decoder.h"

#include "device/ptx/instructions/instructions.h"

#include <string.h>

typedef struct Block Block;
struct Block {
    guint first, end;      /* its instructions */
    Block *taken, *onward; /* where its branch leads, and where it goes otherwise; or NULL */
    GSList *sources;       /* the blocks that lead here */
    gboolean is_visited;
    guint rank; /* in reverse postorder */

    Block *loop;      /* the first block of the innermost loop around it, its own aside */
    Block *outermost; /* a short cut towards the outermost loop found so far */
    Block *latch;     /* if it begins a loop: the jump back that ends it */
    Block *first_inside, *following;
    guint position; /* of its first instruction in the new order */
};

typedef struct {
    const PtxInstruction *code;
    GPtrArray *blocks; /* owns them; the first is the entry */
    GPtrArray *ranked;
} Graph;

static void block_free(gpointer block)
{
    g_slist_free(((Block *)block)->sources);
    g_free(block);
}

static Block *add_block(Graph *graph, Block block)
{
    Block *added = g_memdup2(&block, sizeof block);
    g_ptr_array_add(graph->blocks, added);
    return added;
}

static gboolean is_conditional(const PtxInstruction *instruction)
{
    return instruction->is_guarded || instruction->opcode == &ptx_branch_if_equal;
}

static void split_into_blocks(Graph *graph, guint count, const gboolean *leaders)
{
    g_autofree Block **block_at = g_new0(Block *, count + 1);
    for (guint first = 0, end = 1; first < count; first = end++) {
        while (end < count && !leaders[end])
            end++;
        block_at[first] = add_block(graph, (Block){.first = first, .end = end});
    }
    for (guint i = 0; i < graph->blocks->len; i++) {
        Block *block = graph->blocks->pdata[i];
        const PtxInstruction *last = &graph->code[block->end - 1];
        PtxRole role = last->opcode->role;
        if (role == PTX_BRANCHES && !is_conditional(last)) {
            block->onward = block_at[last->target_index];
            block->end--;
        } else if (role != PTX_LEAVES || is_conditional(last)) {
            block->onward = block_at[block->end];
            block->taken = role == PTX_BRANCHES ? block_at[last->target_index] : NULL;
        }
    }
}

/* The later one first, so that the source's order is kept where it does not matter. */
static Block *unvisited_successor(const Block *block)
{
    Block *one = block->taken && !block->taken->is_visited ? block->taken : NULL;
    Block *other = block->onward && !block->onward->is_visited ? block->onward : NULL;
    return one && (!other || one->first > other->first) ? one : other;
}

static void rank_blocks(Graph *graph)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_autoptr(GPtrArray) finished = g_ptr_array_new();
    for (Block *next = graph->blocks->pdata[0]; next || path->len > 0;) {
        if (next) {
            next->is_visited = TRUE;
            g_ptr_array_add(path, next);
        } else {
            g_ptr_array_add(finished, g_ptr_array_steal_index(path, path->len - 1));
        }
        next = path->len > 0 ? unvisited_successor(path->pdata[path->len - 1]) : NULL;
    }
    for (guint i = finished->len; i-- > 0;) {
        Block *block = finished->pdata[i];
        block->rank = graph->ranked->len;
        g_ptr_array_add(graph->ranked, block);
        if (block->taken)
            block->taken->sources = g_slist_prepend(block->taken->sources, block);
        if (block->onward)
            block->onward->sources = g_slist_prepend(block->onward->sources, block);
    }
}

static Block *outermost_loop_of(Block *block)
{
    while (block->outermost) {
        if (block->outermost->outermost)
            block->outermost = block->outermost->outermost;
        block = block->outermost;
    }
    return block;
}

/* Sends all that jumps back to `head` through one latch, and claims the blocks between. */
static void find_loop(Graph *graph, Block *head)
{
    g_autoptr(GPtrArray) inside = g_ptr_array_new();
    for (const GSList *each = head->sources; each; each = each->next) {
        Block *source = each->data;
        if (source->rank < head->rank)
            continue;
        if (!head->latch)
            head->latch = add_block(graph, (Block){.onward = head});
        source->taken = source->taken == head ? head->latch : source->taken;
        source->onward = source->onward == head ? head->latch : source->onward;
        g_ptr_array_add(inside, source);
    }
    while (inside->len > 0) {
        Block *block = outermost_loop_of(g_ptr_array_steal_index(inside, inside->len - 1));
        if (block->rank <= head->rank)
            continue;
        block->loop = block->outermost = head;
        for (const GSList *each = block->sources; each; each = each->next)
            g_ptr_array_add(inside, each->data);
    }
}

/* By rank, but with each loop in one piece that its latch ends. */
static GPtrArray *order_blocks(Graph *graph)
{
    Block *top = NULL;
    for (guint i = graph->ranked->len; i-- > 0;)
        find_loop(graph, graph->ranked->pdata[i]);
    for (guint i = graph->ranked->len; i-- > 0;) {
        Block *block = graph->ranked->pdata[i];
        Block **list = block->loop ? &block->loop->first_inside : &top;
        block->following = *list;
        *list = block;
    }
    GPtrArray *order = g_ptr_array_new();
    for (Block *block = top; block;) {
        g_ptr_array_add(order, block);
        if (block->first_inside) {
            block = block->first_inside;
            continue;
        }
        for (;; block = block->loop) {
            if (block->latch)
                g_ptr_array_add(order, block->latch);
            if (block->following || !block->loop)
                break;
        }
        block = block->following;
    }
    return order;
}

static void write_block(const Graph *graph, Block *block, const Block *next, GArray *code,
                        GPtrArray *targets)
{
    block->position = code->len;
    g_array_append_vals(code, graph->code + block->first, block->end - block->first);
    for (guint i = block->position; i < code->len; i++)
        g_array_index(code, PtxInstruction, i).is_in_loop = block->loop || block->latch;
    g_ptr_array_set_size(targets, (gint)code->len);
    Block *taken = block->taken, *onward = block->onward;
    if (taken) {
        PtxInstruction *branch = &g_array_index(code, PtxInstruction, code->len - 1);
        gboolean inverts = taken == next && branch->opcode == &ptx_branch;
        branch->guard.is_negated ^= inverts;
        targets->pdata[code->len - 1] = inverts ? onward : taken;
        onward = inverts ? taken : onward;
    }
    if (!onward || onward == next)
        return;
    PtxInstruction jump = {
        .execute = ptx_branch.execute,
        .opcode = &ptx_branch,
        .source = code->len > 0 ? g_array_index(code, PtxInstruction, code->len - 1).source
                                : graph->code[0].source,
    };
    g_array_append_val(code, jump);
    g_ptr_array_add(targets, onward);
}

void ptx_decoder_order_code(PtxDecoder *decoder, const gboolean *leaders)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(block_free);
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    Graph graph = {
        .code = (const PtxInstruction *)(gconstpointer)decoder->code->data,
        .blocks = blocks,
        .ranked = ranked,
    };
    split_into_blocks(&graph, decoder->code->len, leaders);
    rank_blocks(&graph);
    g_autoptr(GPtrArray) order = order_blocks(&graph);

    GArray *code = ptx_program_new_array(decoder->program, sizeof(PtxInstruction));
    g_autoptr(GPtrArray) targets = g_ptr_array_new(); /* the Block of each branch */
    for (guint i = 0; i < order->len; i++)
        write_block(&graph, order->pdata[i], i + 1 < order->len ? order->pdata[i + 1] : NULL, code,
                    targets);

    PtxFunction *function = &decoder->definition->function;
    function->code = (PtxInstruction *)(gpointer)code->data;
    function->instruction_count = code->len;
    for (guint i = 0; i < code->len; i++)
        if (targets->pdata[i])
            function->code[i].target = function->code + ((Block *)targets->pdata[i])->position;
}
