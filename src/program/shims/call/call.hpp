// Turns JSON into the arguments of a C++ function, and its answer into JSON. call.c does all that
// needs no template, and build/driver/cpp.rs writes the call.
//
// It comes before the user's file, whose macros therefore cannot change it. It includes few
// headers, because a solution may use a name such as `map` for a variable. It is C++14.
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

extern "C" {
#include "banrye_call.h"
}

// A class, so that each overload sees all the others.
struct banrye {
    template <bool Holds>
    using If = std::enable_if_t<Holds, int>;
    using Names = std::vector<std::string>;

    static void from_json(bool& value) { value = banrye_read_boolean(); }
    static void from_json(char& value) { value = banrye_read_character(); }

    static void from_json(std::string& value) {
        std::size_t size = 0;
        const char* text = banrye_read_text(&size);
        value.assign(text, size);
    }

    template <class Integer, If<std::is_integral<Integer>::value> = 0>
    static void from_json(Integer& value) {
        using Own = std::numeric_limits<Integer>;
        using Widest = std::numeric_limits<long long>;
        long long greatest = Own::digits > Widest::digits ? Widest::max() : Own::max();
        value = static_cast<Integer>(banrye_read_integer(Own::min(), greatest));
    }

    template <class Decimal, If<std::is_floating_point<Decimal>::value> = 0>
    static void from_json(Decimal& value) {
        value = static_cast<Decimal>(banrye_read_decimal());
    }

    template <class Item>
    static void from_json(std::vector<Item>& items) {
        for (banrye_open_list(); banrye_has_item();) {
            Item item{};
            from_json(item);
            items.push_back(std::move(item));
        }
    }

    template <class Node>
    static auto from_json(Node*& head) -> decltype(void(head->next)) {
        Node** end = &head;
        for (banrye_open_list(); banrye_has_item(); end = &(*end)->next) {
            *end = new_node<Node>();
        }
        *end = nullptr;
    }

    template <class Node>
    static auto from_json(Node*& root) -> decltype(void(root->left)) {
        std::vector<Node**> places{&root};
        std::size_t next = 0;
        for (banrye_open_list(); banrye_has_item(); next++) {
            if (!banrye_read_null()) {
                if (next >= places.size()) {
                    banrye_reject_input("a node of the tree has no parent");
                }
                Node* node = *places[next] = new_node<Node>();
                node->left = node->right = nullptr;
                places.push_back(&node->left);
                places.push_back(&node->right);
            }
        }
    }

    static void to_json(bool value) { banrye_write(value ? "true" : "false"); }
    static void to_json(char value) { banrye_write_text(&value, 1); }
    static void to_json(const char* value) { to_json(std::string(value)); }

    template <class Integer, If<std::is_integral<Integer>::value> = 0>
    static void to_json(Integer value) {
        static_assert(sizeof value <= sizeof(long long), "an answer has at most 64 bits");
        banrye_write_integer(value < Integer{}, static_cast<unsigned long long>(value));
    }

    template <class Decimal, If<std::is_floating_point<Decimal>::value> = 0>
    static void to_json(Decimal value) {
        banrye_write_decimal(static_cast<double>(value));
    }

    template <class First, class Second>
    static void to_json(const std::pair<First, Second>& pair) {
        banrye_write("[");
        to_json(pair.first);
        banrye_write(",");
        to_json(pair.second);
        banrye_write("]");
    }

    template <class Items>
    static auto to_json(const Items& items) -> decltype(void(items.begin())) {
        sequence_to_json(items, 0);
    }

    template <class Node>
    static auto to_json(Node* head) -> decltype(void(head->next)) {
        std::vector<Node*> nodes;
        for (Node* node = head; node; node = node->next) {
            add_node(nodes, node);
        }
        nodes_to_json(nodes);
    }

    template <class Node>
    static auto to_json(Node* root) -> decltype(void(root->left)) {
        std::vector<Node*> nodes{root};
        for (std::size_t next = 0; next < nodes.size(); next++) {
            if (Node* node = nodes[next]) {
                add_node(nodes, node->left);
                add_node(nodes, node->right);
            }
        }
        while (!nodes.empty() && !nodes.back()) {
            nodes.pop_back();
        }
        nodes_to_json(nodes);
    }

    // For a function that returns the new length of its argument.
    template <class Item>
    static void keep_first(long long length, std::vector<Item>& items) {
        if (length < 0 || static_cast<std::size_t>(length) > items.size()) {
            banrye_reject_answer("it returns a length that its list does not have");
        }
        items.resize(static_cast<std::size_t>(length));
    }

private:
    template <class Node>
    static Node* new_node() {
        decltype(Node::val) value{};
        from_json(value);
        return new Node{value};
    }

    template <class Node>
    static void add_node(std::vector<Node*>& nodes, Node* node) {
        if (nodes.size() > 2000000) {
            banrye_reject_answer("the nodes of the answer form a cycle");
        }
        nodes.push_back(node);
    }

    template <class Node>
    static void nodes_to_json(const std::vector<Node*>& nodes) {
        banrye_write("[");
        for (std::size_t at = 0; at < nodes.size(); at++) {
            banrye_write(at > 0 ? "," : "");
            nodes[at] ? to_json(nodes[at]->val) : banrye_write("null");
        }
        banrye_write("]");
    }

    template <class Text, class = typename Text::traits_type>
    static void sequence_to_json(const Text& text, int) {
        banrye_write_text(text.data(), text.size());
    }

    template <class Items>
    static void sequence_to_json(const Items& items, long) {
        const char* separator = "";
        banrye_write("[");
        for (const auto& item : items) {
            banrye_write(separator);
            to_json(item);
            separator = ",";
        }
        banrye_write("]");
    }
};

void banrye_call();

int main() {
    banrye_call();
    banrye_write("\n");
    banrye_flush();
}
