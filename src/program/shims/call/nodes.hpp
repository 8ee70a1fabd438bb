// The nodes that LeetCode supplies. build/driver/cpp.rs turns off those that a file has itself.
#ifndef BANRYE_OWN_ListNode
struct ListNode {
    int val;
    ListNode* next;
    ListNode(int value = 0, ListNode* rest = nullptr) : val(value), next(rest) {}
};
#endif

#ifndef BANRYE_OWN_TreeNode
struct TreeNode {
    int val;
    TreeNode *left, *right;
    TreeNode(int value = 0, TreeNode* first = nullptr, TreeNode* second = nullptr)
        : val(value), left(first), right(second) {}
};
#endif
