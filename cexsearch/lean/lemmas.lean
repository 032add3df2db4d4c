theorem not_forall_of {l : List α} {p : α → Prop} (h : ∃ x ∈ l, ¬ p x) : ¬ ∀ x ∈ l, p x :=
  fun all => h.elim fun x hx => hx.2 (all x hx.1)


theorem not_exists_of {l : List α} {p : α → Prop} (h : ∀ x ∈ l, ¬ p x) : ¬ ∃ x ∈ l, p x :=
  fun some => some.elim fun x hx => h x hx.1 hx.2


theorem forall_of_cases [Collection σ α] {S : σ} {p : α → Prop} (cases : List α)
    (all : ∀ x ∈ members S, x ∈ cases) (h : cases.foldr (p · ∧ ·) True) : ∀ x ∈ members S, p x := by
  suffices ∀ x ∈ cases, p x from fun x hx => this x (all x hx)
  clear all
  induction cases with
  | nil => simp
  | cons a l ih => exact List.forall_mem_cons.mpr ⟨h.1, ih h.2⟩


/-- The members of `S` are dealt to `n` hands, so that the kernel can take one hand at a time. -/
def hand [Collection σ α] (S : σ) (n i : Nat) : List α := ((members S).zipIdx.filter (·.2 % n = i)).map (·.1)

theorem forall_of_hands [Collection σ α] {S : σ} {p : α → Prop} (n : Nat)
    (h : ∀ i ∈ List.range (n + 1), ∀ x ∈ hand S (n + 1) i, p x) : ∀ x ∈ members S, p x := by
  intro x hx
  obtain ⟨i, hi⟩ := List.getElem?_of_mem hx
  refine h (i % (n + 1)) (List.mem_range.mpr (Nat.mod_lt _ n.succ_pos)) x (List.mem_map.mpr ⟨(x, i), ?_, rfl⟩)
  simpa [List.mem_zipIdx_iff_getElem?] using hi


/-- What the proofs need of an order. -/
class Linear (α : Type) [LE α] [LT α] [Max α] [Min α] : Prop where
  refl {a : α} : a ≤ a
  trans {a b c : α} : a ≤ b → b ≤ c → a ≤ c
  antisymm {a b : α} : a ≤ b → b ≤ a → a = b
  lt_iff {a b : α} : a < b ↔ ¬ b ≤ a
  max_le {a b c : α} : max a b ≤ c ↔ a ≤ c ∧ b ≤ c
  le_max {a b c : α} : c ≤ max a b ↔ c ≤ a ∨ c ≤ b
  le_min {a b c : α} : c ≤ min a b ↔ c ≤ a ∧ c ≤ b
  min_le {a b c : α} : min a b ≤ c ↔ a ≤ c ∨ b ≤ c

instance : Linear Nat := by constructor <;> omega

section
variable {α : Type} [LE α] [LT α] [Max α] [Min α] [Linear α] {a b u v : α}
theorem le_between (ha : a ≤ u) (h : u ≤ v) (hb : v ≤ b) : a ≤ b := Linear.trans ha (Linear.trans h hb)
theorem not_le_between (ha : a ≤ u) (h : ¬ v ≤ u) (hb : v ≤ b) : ¬ b ≤ a := fun le => h (le_between hb le ha)
theorem lt_between (ha : a ≤ u) (h : ¬ v ≤ u) (hb : v ≤ b) : a < b := Linear.lt_iff.mpr (not_le_between ha h hb)
theorem not_lt_between (ha : a ≤ u) (h : u ≤ v) (hb : v ≤ b) : ¬ b < a :=
  fun lt => Linear.lt_iff.mp lt (le_between ha h hb)
theorem ne_of_either (h : ¬ a ≤ b ∨ ¬ b ≤ a) : ¬ a = b := by rintro rfl; exact h.elim (· Linear.refl) (· Linear.refl)
end


-- with: Linear Int
instance : Linear Int := by constructor <;> omega


-- with: Linear Rat
instance : Linear Rat := by constructor <;> grind


-- with: Linear Extended
instance : Linear Extended := by
  have le (a b : Extended) : a ≤ b ↔ a.atMost b := Iff.rfl
  have larger (a b : Extended) : max a b = if a ≤ b then b else a := rfl
  have smaller (a b : Extended) : min a b = if a ≤ b then a else b := rfl
  constructor
  case refl => rintro (a | _) <;> grind [Extended.atMost]
  case lt_iff => exact Iff.rfl
  case antisymm => rintro (a | _) (b | _) <;> grind [Extended.atMost]
  all_goals rintro (a | _) (b | _) (c | _) <;> grind [Extended.atMost]


def Some (p : α → Prop) (l : List α) : Prop := ∃ v ∈ l, p v
def Every (p : α → Prop) (l : List α) : Prop := ∀ v ∈ l, p v

section
variable {S : List α} {f : α → List β} {p : β → Prop} {c : Prop} [Decidable c] {l : List β} {v : β}
theorem some_each : Some p (each S f) ↔ ∃ x ∈ S, Some p (f x) := by simp [Some, each]; grind
theorem some_if : Some p (if c then l else []) ↔ c ∧ Some p l := by by_cases c <;> simp [Some, *]
theorem some_one : Some p [v] ↔ p v := by simp [Some]
theorem every_each : Every p (each S f) ↔ ∀ x ∈ S, Every p (f x) := by simp [Every, each]; grind
theorem every_if : Every p (if c then l else []) ↔ (c → Every p l) := by by_cases c <;> simp [Every, *]
theorem every_one : Every p [v] ↔ p v := by simp [Every]
end

/-- A claim about the items of `[e | x ∈ S, if c]`, from the same claim with quantifiers. -/
macro "from_loops " h:term : tactic =>
  `(tactic| (simp only [some_each, some_if, some_one, every_each, every_if, every_one]; try exact $h))

theorem foldl_some {f : α → α → α} {p : α → Prop} (h : ∀ {a b}, p (f a b) ↔ p a ∨ p b) (l : List α) (a : α) :
    p (l.foldl f a) ↔ Some p (a :: l) := by
  induction l generalizing a <;> simp_all [Some, or_assoc]

theorem foldl_every {f : α → α → α} {p : α → Prop} (h : ∀ {a b}, p (f a b) ↔ p a ∧ p b) (l : List α) (a : α) :
    p (l.foldl f a) ↔ Every p (a :: l) := by
  induction l generalizing a <;> simp_all [Every, and_assoc]


section
variable {α : Type} [LE α] [LT α] [Max α] [Min α] [Linear α] [OfNat α 0] {l : List α} {k d : α}
theorem le_greatest (h : Some (k ≤ ·) l) : k ≤ greatest l d := by
  cases l with
  | nil => simp [Some] at h
  | cons a l => exact (foldl_some (p := (k ≤ ·)) Linear.le_max l a).mpr h

theorem greatest_le (h : Every (· ≤ k) l) (none : d ≤ k ∨ Some (fun _ => True) l) : greatest l d ≤ k := by
  cases l with
  | nil => simpa [Some, greatest] using none
  | cons a l => exact (foldl_every (p := (· ≤ k)) Linear.max_le l a).mpr h
end


section
variable {α : Type} [LE α] [LT α] [Max α] [Min α] [Linear α] [OfNat α 0] {l : List α} {k d : α}
theorem least_le (h : Some (· ≤ k) l) : least l d ≤ k := by
  cases l with
  | nil => simp [Some] at h
  | cons a l => exact (foldl_some (p := (· ≤ k)) Linear.min_le l a).mpr h

theorem le_least (h : Every (k ≤ ·) l) (none : k ≤ d ∨ Some (fun _ => True) l) : k ≤ least l d := by
  cases l with
  | nil => simpa [Some, least] using none
  | cons a l => exact (foldl_every (p := (k ≤ ·)) Linear.le_min l a).mpr h
end


/-- A test that shows a value to be in `S`, where that can be done without listing `S`. -/
class Recognised [Collection σ α] (S : σ) where
  test : α → Bool
  sound : ∀ x, test x → x ∈ members S

instance (priority := low) [Collection σ α] [DecidableEq α] (S : σ) : Recognised S :=
  ⟨fun x => x ∈ members S, fun _ => of_decide_eq_true⟩

theorem exists_of_test [Collection σ α] {S : σ} [Recognised S] {p : α → Prop} (x : α)
    (mem : Recognised.test S x) (h : p x) : ∃ x ∈ members S, p x := ⟨x, Recognised.sound x mem, h⟩


theorem mem_sublists {s l : List α} : s ∈ sublists l ↔ s.Sublist l := by
  induction l generalizing s with
  | nil => simp [sublists]
  | cons a l ih => simp [sublists, ih, List.sublist_cons_iff]; grind


theorem mem_combinations {s l : List α} (h : s.Sublist l) : s ∈ combinations l s.length := by
  induction h with
  | slnil => simp [combinations]
  | @cons s l a _ ih => cases s <;> simp_all [combinations]
  | cons_cons a _ ih => simp [combinations, ih]


-- with: Recognised subsets
instance [Sets σ α] [DecidableEq σ] [DecidableEq α] (S : σ) : Recognised (subsets S) where
  test A := (members A).Sublist (members S) ∧ Sets.ofList (members A) = A
  sound A h := List.mem_map.mpr ⟨members A, mem_sublists.mpr (of_decide_eq_true h).1, (of_decide_eq_true h).2⟩


-- with: Recognised subsetsOfSize
instance [Sets σ α] [DecidableEq σ] [DecidableEq α] (S : σ) (k : Nat) :
    Recognised (subsetsOfSize S k) where
  test A := (members A).Sublist (members S) ∧ Sets.ofList (members A) = A ∧ len A = k
  sound A h := by
    obtain ⟨inside, same, rfl⟩ := of_decide_eq_true h
    exact List.mem_map.mpr ⟨members A, mem_combinations inside, same⟩


theorem mem_subclasses {G H : Class} :
    G ∈ subclasses H ↔ G.width = H.width ∧ members G ≠ [] ∧ (members G).Sublist (members H) := by
  obtain ⟨width, ⟨l⟩⟩ := G
  simp [subclasses, each, members, mem_sublists]
  grind


-- with: Recognised subclasses
instance (H : Class) : Recognised (subclasses H) where
  test G := G.width = H.width ∧ members G ≠ [] ∧ (members G).Sublist (members H)
  sound _ h := mem_subclasses.mpr (of_decide_eq_true h)


theorem mem_tables {values : List β} {t : List (α × β)} (h : ∀ row ∈ t, row.2 ∈ values) :
    t ∈ tables values (t.map (·.1)) := by
  induction t with
  | nil => simp [tables]
  | cons row t ih =>
    obtain ⟨first, rest⟩ := List.forall_mem_cons.mp h
    exact List.mem_flatMap.mpr ⟨t, ih rest, List.mem_flatMap.mpr ⟨row.2, first, by simp⟩⟩


-- with: Recognised maps
instance [Collection σ α] [Collection τ β] [DecidableEq α] (A : σ) (B : τ) [Recognised B] :
    Recognised (maps A B) where
  test f := f.table.map (·.1) = members A ∧ ∀ row ∈ f.table, Recognised.test B row.2
  sound f h := by
    obtain ⟨keys, values⟩ := of_decide_eq_true h
    exact List.mem_map.mpr ⟨f.table, keys ▸ mem_tables fun row mem => Recognised.sound _ (values row mem), rfl⟩


def isPlacing : List (α × Nat) → List Nat → Bool
  | [], _ => true
  | row :: t, places => row.2 ∈ places && isPlacing t (places.erase row.2)

theorem mem_placings {t : List (α × Nat)} {places} (h : isPlacing t places) : t ∈ placings (t.map (·.1)) places := by
  induction t generalizing places with
  | nil => simp [placings]
  | cons row t ih =>
    simp only [isPlacing, Bool.and_eq_true, decide_eq_true_eq] at h
    exact List.mem_flatMap.mpr ⟨row.2, h.1, List.mem_flatMap.mpr ⟨t, ih h.2, by simp⟩⟩


-- with: Recognised orders
instance [Collection σ α] [DecidableEq α] (A : σ) : Recognised (orders A) where
  test r := r.table.map (·.1) = members A ∧ isPlacing r.table (List.range (len A))
  sound r h := List.mem_map.mpr ⟨r.table, (of_decide_eq_true h).1 ▸ mem_placings (of_decide_eq_true h).2, rfl⟩


theorem eq_of_has {A B : Points} (h : ∀ x, A.has x = B.has x) : A = B :=
  congrArg Points.mk (Nat.eq_of_testBit_eq h)

theorem has_inter (A B : Points) (x : Nat) : (A ∩ B).has x = (A.has x && B.has x) := Nat.testBit_and ..

theorem has_pointsOf {l : List Nat} {x : Nat} : (pointsOf l).has x ↔ x ∈ l := by
  induction l with
  | nil => simp [pointsOf, Points.has]
  | cons a l ih => simp_all [pointsOf, Points.has, Nat.testBit_two_pow]; grind

theorem listed_of_subset {A S : Points} (h : A ∈ subsets S) :
    ∃ T : List Nat, T.Sublist (members S) ∧ len A = T.length ∧ ∀ x, A.has x ↔ x ∈ T := by
  obtain ⟨T, mem, rfl⟩ := List.mem_map.mp h
  have inside := mem_sublists.mp mem
  have once (B : Points) : (members B).Nodup := List.nodup_range.sublist List.filter_sublist
  refine ⟨T, inside, List.Perm.length_eq ?_, fun _ => has_pointsOf⟩
  exact (List.perm_ext_iff_of_nodup (once _) ((once S).sublist inside)).mpr fun _ => Points.mem_iff.trans has_pointsOf

/-- Bit `i` says whether the concept at place `i` passes the test. The kernel is quick on such numbers. -/
def select (p : Points → Bool) : List Points → Nat
  | [] => 0
  | g :: l => Nat.add (Nat.mul 2 (select p l)) (p g).toNat

theorem testBit_select {p l i} : (select p l).testBit i ↔ ∃ g, l[i]? = some g ∧ p g := by
  induction l generalizing i with
  | nil => simp [select]
  | cons g l ih =>
    have low : (2 * select p l + (p g).toNat) % 2 = (p g).toNat := by cases p g <;> simp
    have high : (2 * select p l + (p g).toNat) / 2 = select p l := by cases p g <;> simp <;> omega
    cases i <;> simp [select, Nat.testBit_succ, low, high, ih]

/-- The concepts that give the point `x` this label. -/
def column (H : Class) (x : Nat) (label : Bool) : Nat :=
  bif label then select (·.has x) (members H) else select (!·.has x) (members H)

theorem testBit_column {H x label i} :
    (column H x label).testBit i ↔ ∃ g, (members H)[i]? = some g ∧ g.has x = label := by
  cases label <;> simp [column, testBit_select]


/-- Among the concepts in the mask, each pattern on the points `T` is shown. -/
noncomputable def showsAll (H : Class) (T : List Nat) : Nat → Bool :=
  T.rec (Nat.ble 1) fun x _ rest mask =>
    (rest (mask.land (column H x true))).rec false (rest (mask.land (column H x false)))

theorem showsAll_of {H : Class} {T : List Nat} (once : T.Nodup) {mask : Nat}
    (h : ∀ f : Nat → Bool, ∃ i, mask.testBit i ∧ ∀ x ∈ T, (column H x (f x)).testBit i) : showsAll H T mask := by
  induction T generalizing mask with
  | nil =>
    obtain ⟨i, bit, _⟩ := h fun _ => true
    exact Nat.ble_eq_true_of_le (Nat.le_trans i.two_pow_pos (Nat.ge_two_pow_of_testBit bit))
  | cons x T ih =>
    obtain ⟨fresh, once⟩ := List.nodup_cons.mp once
    have side (label) : showsAll H T (mask.land (column H x label)) := ih once fun f => by
      obtain ⟨i, bit, all⟩ := h fun y => if y = x then label else f y
      refine ⟨i, by simpa [bit] using all x (by simp), fun y mem => ?_⟩
      simpa [show y ≠ x from fun same => fresh (same ▸ mem)] using all y (by simp [mem])
    show Bool.rec false (showsAll H T _) (showsAll H T _) = true
    rw [side, side]

/-- Sets that differ pairwise on `T` are at most `2 ^ T.length`, and that many show every pattern. -/
theorem pigeonhole (T : List Nat) (N : List Points) (apart : N.Pairwise fun g h => ∃ x ∈ T, g.has x ≠ h.has x) :
    N.length ≤ 2 ^ T.length ∧ (N.length = 2 ^ T.length → ∀ f : Nat → Bool, ∃ g ∈ N, ∀ x ∈ T, g.has x = f x) := by
  induction T generalizing N with
  | nil => match N with
    | [] | [_] => simp
    | _ :: b :: _ => simpa using (List.pairwise_cons.mp apart).1 b (by simp)
  | cons x T ih =>
    have side (label) := ih (N.filter (·.has x = label)) (by
      rw [List.pairwise_filter]; exact apart.imp (by grind))
    have count : N.length = (N.filter (·.has x = true)).length + (N.filter (·.has x = false)).length := by
      simpa [List.countP_eq_length_filter] using N.length_eq_countP_add_countP (·.has x)
    have := (side true).1
    have := (side false).1
    rw [List.length_cons, Nat.pow_succ]
    refine ⟨by omega, fun full f => ?_⟩
    obtain ⟨g, mem, fits⟩ := (side (f x)).2 (by cases f x <;> omega) f
    exact ⟨g, by grind⟩

theorem sorted_setOf (l : List Points) :
    (setOf l).sorted.Pairwise (·.mask < ·.mask) ∧ ∀ g ∈ (setOf l).sorted, g ∈ l := by
  have step (a : Points) (s : List Points) (h : s.Pairwise (·.mask < ·.mask)) :
      (insertSorted a s).Pairwise (·.mask < ·.mask) ∧ ∀ g ∈ insertSorted a s, g = a ∨ g ∈ s := by
    induction s with
    | nil => simp [insertSorted]
    | cons b s ih =>
      simp only [insertSorted, compare, Bool.cond_eq_ite, Nat.ble_eq, Nat.beq_eq]
      split <;> grind [List.pairwise_cons]
  induction l with
  | nil => simp [setOf]
  | cons a l ih => exact ⟨(step a _ ih.1).1, fun g mem => ((step a _ ih.1).2 g mem).elim (by simp_all) (.tail _ <| ih.2 g ·)⟩

/-- Each set of `d + 1` points, of which `x` is the first, misses a pattern. -/
noncomputable def missesFrom (H : Class) (d x : Nat) : Bool :=
  (combinations ((members H.X).filter (x < ·)) d).all fun T => !showsAll H (x :: T) (select (fun _ => true) (members H))

theorem misses_of {H : Class} {d : Nat} (h : ∀ x ∈ H.X, missesFrom H d x) {T : List Nat}
    (inside : T.Sublist (members H.X)) (size : T.length = d + 1) :
    showsAll H T (select (fun _ => true) (members H)) = false := by
  obtain ⟨x, T, rfl⟩ := List.exists_cons_of_length_eq_add_one size
  have later := (List.pairwise_cons.mp ((List.pairwise_lt_range.sublist List.filter_sublist).sublist inside)).1
  have part := ((List.sublist_cons_self x T).trans inside).filter (x < ·)
  rw [List.filter_eq_self.mpr (by simpa using later)] at part
  simpa using List.all_eq_true.mp (h x (inside.subset (.head _))) T (Nat.succ.inj size ▸ mem_combinations part)

theorem vc_le {H : Class} {d : Nat} (h : ∀ x ∈ H.X, missesFrom H d x) : vc H ≤ d := by
  refine greatest_le (every_each.mpr fun A mem => every_if.mpr fun shattered => every_one.mpr ?_) (.inl d.zero_le)
  obtain ⟨T, inside, size, has⟩ := listed_of_subset mem
  obtain ⟨sorted, traces⟩ := sorted_setOf [h ∩ A | h ∈ H]
  have traces (p) (mem : p ∈ (setOf [h ∩ A | h ∈ H]).sorted) : ∃ g ∈ members H, p = g ∩ A := by simpa [each] using traces p mem
  have patterns := (pigeonhole T _ (sorted.imp_of_mem fun {p q} hp hq less => Classical.byContradiction fun alike => by
    obtain ⟨g, _, rfl⟩ := traces p hp
    obtain ⟨h, _, rfl⟩ := traces q hq
    have : g ∩ A = h ∩ A := eq_of_has fun x => by grind [has_inter]
    grind)).2 (size ▸ shattered)
  refine Nat.le_of_not_lt fun large => ?_
  have part := (T.take_sublist (d + 1)).trans inside
  have misses := misses_of h part (List.length_take_of_le (by omega))
  refine absurd (showsAll_of ((List.nodup_range.sublist List.filter_sublist).sublist part) fun f => ?_) (ne_true_of_eq_false misses)
  obtain ⟨p, mem, fits⟩ := patterns f
  obtain ⟨g, concept, rfl⟩ := traces p mem
  obtain ⟨i, place⟩ := List.getElem?_of_mem concept
  refine ⟨i, testBit_select.mpr ⟨g, place, rfl⟩, fun x mem => testBit_column.mpr ⟨g, place, ?_⟩⟩
  grind [has_inter, List.mem_of_mem_take mem]


/-- The mask keeps a bit, whichever `k` or fewer of these columns it is cut down to. -/
noncomputable def survives (columns : List Nat) : Nat → Nat → Bool :=
  columns.rec (fun _ => Nat.ble 1) fun c _ rest k mask =>
    k.rec (Nat.ble 1 mask) fun j _ => (rest j (mask.land c)).rec false (rest k mask)

theorem bit_of_survives {columns T : List Nat} (inside : T.Sublist columns) {k mask : Nat} (few : T.length ≤ k)
    (h : survives columns k mask) : ∃ i, mask.testBit i ∧ ∀ c ∈ T, c.testBit i := by
  have none {mask} (h : Nat.ble 1 mask) : ∃ i, mask.testBit i ∧ ∀ c ∈ ([] : List Nat), c.testBit i := by
    simpa using Nat.exists_testBit_of_ne_zero (Nat.ne_of_gt (Nat.le_of_ble_eq_true h))
  have both {a b : Bool} (h : a.rec false b = true) : a ∧ b := by cases a <;> simp_all
  induction inside generalizing k mask with
  | slnil => exact none h
  | cons c _ ih => cases k with
    | zero => exact List.eq_nil_of_length_eq_zero (Nat.le_zero.mp few) ▸ none h
    | succ k => exact ih few (both h).2
  | cons_cons c _ ih => cases k with
    | zero => simp at few
    | succ k => simpa [and_assoc] using ih (Nat.le_of_succ_le_succ few) (both h).1

/-- On any `k` points, some other concept agrees with `h`. -/
noncomputable def resists (H : Class) (h : Points) (k : Nat) : Bool :=
  survives ((members H.X).map fun x => bif h.has x then column H x true else column H x false) k
    (select (fun g => !g.mask.beq h.mask) (members H))

/-- The concepts lie in `X`, so that `X` teaches each of them. -/
abbrev IsSound (H : Class) : Prop := Recognised.test (subsets H.X) H.X ∧ ∀ g ∈ H, g ⊆ H.X

theorem lt_lesson {H : Class} {h : Points} {k : Nat} (sound : IsSound H) (mem : h ∈ members H)
    (hard : resists H h k) : k + 1 ≤ _lesson H h := by
  refine le_least (every_each.mpr fun A small => every_if.mpr fun teaches => every_one.mpr ?_) (.inr ?_)
  · obtain ⟨T, inside, size, has⟩ := listed_of_subset small
    refine Nat.lt_of_not_le fun few => ?_
    obtain ⟨i, other, agrees⟩ := bit_of_survives (inside.map _) (by simpa [size] using few) hard
    obtain ⟨g, place, differs⟩ := testBit_select.mp other
    refine teaches g (List.mem_of_getElem? place) (by rintro rfl; simp at differs) (eq_of_has fun x => ?_)
    have := fun mem => agrees _ (List.mem_map_of_mem (a := x) mem)
    cases label : h.has x <;> grind [has_inter, testBit_column]
  · refine some_each.mpr ⟨H.X, Recognised.sound _ sound.1, some_if.mpr ⟨fun g other => ?_, some_one.mpr trivial⟩⟩
    rw [show g ∩ H.X = g from sound.2 g other, show h ∩ H.X = h from sound.2 h mem]
    exact id


theorem lt_td_min {H : Class} {k : Nat} (sound : IsSound H ∧ members H ≠ []) (hard : ∀ h ∈ H, resists H h k) :
    k + 1 ≤ td_min H := by
  obtain ⟨h, mem⟩ := List.exists_mem_of_ne_nil _ sound.2
  exact le_least (every_each.mpr fun h mem => every_one.mpr (lt_lesson sound.1 mem (hard h mem)))
    (.inr (some_each.mpr ⟨h, mem, some_one.mpr trivial⟩))


/-- Each concept of the plan comes with at most `k` points that tell it from the later ones. -/
def isPlan (X : Points) (k : Nat) : List (Points × Points) → Bool
  | [] => true
  | (h, A) :: later =>
    Recognised.test (subsets X) A && len A ≤ k && later.all (fun row => row.1 ∩ A ≠ h ∩ A) && isPlan X k later

/-- In a subclass, the concept that comes first in the plan is taught by its points. -/
theorem rtd_le {H : Class} {k : Nat} (plan : List (Points × Points))
    (h : isPlan H.X k plan ∧ ∀ g ∈ H, g ∈ plan.map (·.1)) : rtd H ≤ k := by
  refine greatest_le (every_each.mpr fun G mem => every_one.mpr ?_) (.inl k.zero_le)
  obtain ⟨width, some, inside⟩ := mem_subclasses.mp mem
  have valid : isPlan G.X k plan := by simpa [Class.X, width] using h.1
  have covered (g) (mem : g ∈ members G) := h.2 g (inside.subset mem)
  clear h
  induction plan with
  | nil => exact absurd (List.eq_nil_iff_forall_not_mem.mpr (by simpa using covered)) some
  | cons row later ih =>
    simp only [isPlan, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at valid
    by_cases first : row.1 ∈ members G
    · refine least_le (some_each.mpr ⟨row.1, first, some_one.mpr (least_le (some_each.mpr ?_))⟩)
      refine ⟨row.2, Recognised.sound _ valid.1.1.1, some_if.mpr ⟨fun g mem => ?_, some_one.mpr valid.1.1.2⟩⟩
      grind [covered g mem]
    · exact ih valid.2 (by grind)


/-- Whether each key can be given one of its options so that any two choices fit, by backtracking. -/
def solvable (fit : α → β → α → β → Bool) : Nat → List (α × List β) → Bool
  | n + 1, (g, options) :: rest => options.any fun a =>
    let left := rest.map fun row => (row.1, row.2.filter fun b => fit g a row.1 b && fit row.1 b g a)
    left.all (!·.2.isEmpty) && solvable fit n left
  | _, _ => true

theorem solvable_of {fit : α → β → α → β → Bool} (f : α → β) (keys : List α)
    (fits : ∀ g ∈ keys, ∀ h ∈ keys, fit g (f g) h (f h)) (n : Nat) (rows : List (α × List β))
    (offered : ∀ row ∈ rows, row.1 ∈ keys ∧ f row.1 ∈ row.2) : solvable fit n rows := by
  induction n generalizing rows with
  | zero => simp [solvable]
  | succ n ih => match rows with
    | [] => simp [solvable]
    | (g, options) :: rest =>
      obtain ⟨first, others⟩ := List.forall_mem_cons.mp offered
      have still : ∀ row ∈ rest.map fun row => (row.1, row.2.filter fun b => fit g (f g) row.1 b && fit row.1 b g (f g)),
          row.1 ∈ keys ∧ f row.1 ∈ row.2 := List.forall_mem_map.mpr fun row mem =>
        have ⟨key, option⟩ := others row mem
        ⟨key, List.mem_filter.mpr ⟨option, by simp [fits g first.1 _ key, fits _ key g first.1]⟩⟩
      refine List.any_eq_true.mpr ⟨f g, first.2, Bool.and_eq_true_iff.mpr ⟨List.all_eq_true.mpr fun row mem => ?_, ih _ still⟩⟩
      simpa using List.ne_nil_of_mem (still row mem).2

theorem apply_mem [DecidableEq α] [Inhabited β] {keys : List α} {values : List β} {t} (mem : t ∈ tables values keys) :
    ∀ g ∈ keys, (Map.mk t)⟦g⟧ ∈ values := by
  induction keys generalizing t with
  | nil => simp
  | cons a keys ih =>
    obtain ⟨rest, table, b, value, rfl⟩ : ∃ rest ∈ tables values keys, ∃ b ∈ values, t = (a, b) :: rest := by
      simpa [tables, each, members] using mem
    intro g key
    by_cases same : g = a
    · simpa [Map.apply, same] using value
    · simpa [Map.apply, List.lookup_cons, beq_false_of_ne same] using ih table g (by simpa [same] using key)

/-- Every map has a property, if the values of one without it would fit pairwise, and no values do. -/
theorem forall_maps [Collection σ α] [Collection τ β] [DecidableEq α] [Inhabited β] (A : σ) (B : τ)
    {p : Map α β → Prop} (fit : α → β → α → β → Bool)
    (none : solvable fit (len A) ((members A).map fun g => (g, (members B).filter fun a => fit g a g a)) = false)
    (fits : ∀ f, ¬ p f → ∀ g ∈ members A, ∀ h ∈ members A, fit g f⟦g⟧ h f⟦h⟧) : ∀ f ∈ maps A B, p f := by
  refine List.forall_mem_map.mpr fun t mem => Classical.byContradiction fun fails => ne_true_of_eq_false none ?_
  refine solvable_of (Map.mk t).apply (members A) (fits _ fails) _ _ (List.forall_mem_map.mpr fun g key => ?_)
  exact ⟨key, List.mem_filter.mpr ⟨apply_mem mem g key, fits _ fails g key g key⟩⟩
