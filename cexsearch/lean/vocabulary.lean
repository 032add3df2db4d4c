/-- What a loop can run over. `members` lists each member once. -/
class Collection (σ : Type) (α : outParam Type) where
  members : σ → List α
export Collection (members)

instance : Collection (List α) α := ⟨fun l => l⟩
instance (priority := low) [Collection σ α] : Membership α σ := ⟨fun S x => x ∈ members S⟩

def len [Collection σ α] (S : σ) : Nat := (members S).length

-- `∀ x ∈ S` and `∃ x ∈ S` are decided by looking at each member.
instance (priority := high) (l : List α) (p : α → Prop) [DecidablePred p] : Decidable (∀ x ∈ l, p x) :=
  decidable_of_iff (l.all (p ·)) (by simp)
instance (priority := high) (l : List α) (p : α → Prop) [DecidablePred p] : Decidable (∃ x ∈ l, p x) :=
  decidable_of_iff (l.any (p ·)) (by simp)
instance [Collection σ α] (S : σ) (p : α → Prop) [DecidablePred p] : Decidable (∀ x ∈ S, p x) :=
  inferInstanceAs (Decidable (∀ x ∈ members S, p x))
instance [Collection σ α] (S : σ) (p : α → Prop) [DecidablePred p] : Decidable (∃ x ∈ S, p x) :=
  inferInstanceAs (Decidable (∃ x ∈ members S, p x))
instance (priority := low) [Collection σ α] [DecidableEq α] (S : σ) (x : α) : Decidable (x ∈ S) :=
  decidable_of_iff (∃ y ∈ members S, y = x) (by simp; rfl)

-- The usual `if`. Its condition is read to the end before Lean asks how to decide it.
macro_rules | `(if $c then $a else $b) => `(ite ($c :) $a $b)

/-- `[e | x ∈ S, if c]` lists the value of `e` for each `x` of `S` that meets `c`. -/
def each (l : List α) (f : α → List β) : List β := l.flatMap f
declare_syntax_cat clause
syntax ident " ∈ " term : clause
syntax "if " term : clause
syntax "[" term " | " clause,+ "]" : term
macro_rules
  | `([$e | $x:ident ∈ $S]) => `(each (members $S) fun $x => [$e])
  | `([$e | if $c]) => `(if $c then [$e] else [])
  | `([$e | $x:ident ∈ $S, $rest,*]) => `(each (members $S) fun $x => [$e | $rest,*])
  | `([$e | if $c, $rest,*]) => `(if $c then [$e | $rest,*] else [])

/-- A type of finite sets. `ofList` makes the set of the items of a list. -/
class Sets (σ : Type) (α : outParam Type) extends Collection σ α where
  ofList : List α → σ

instance [Sets σ α] : EmptyCollection σ := ⟨Sets.ofList []⟩
instance [Sets σ α] : Singleton α σ := ⟨fun x => Sets.ofList [x]⟩
instance [Sets σ α] : Insert α σ := ⟨fun x S => Sets.ofList (x :: members S)⟩

/-- A finite set of points. Points are natural numbers, and bit `x` of `mask` says whether `x` is in the set. -/
structure Points where
  mask : Nat

def pointsOf (l : List Nat) : Points := ⟨l.foldr (fun x mask => mask ||| 2 ^ x) 0⟩
def Points.has (A : Points) (x : Nat) : Bool := A.mask.testBit x

instance : Sets Points Nat where
  members A := (List.range (A.mask.log2 + 1)).filter A.has
  ofList := pointsOf

theorem Points.mem_iff {A : Points} {x : Nat} : x ∈ A ↔ A.has x := by
  refine List.mem_filter.trans (and_iff_right_of_imp fun h => List.mem_range.mpr ?_)
  exact (Nat.pow_lt_pow_iff_right (by decide)).mp (Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit h) Nat.lt_log2_self)

instance (A : Points) (x : Nat) : Decidable (x ∈ A) := decidable_of_iff _ Points.mem_iff.symm
instance : DecidableEq Points := fun A B => decidable_of_iff (A.mask.beq B.mask) (by cases A; cases B; simp)
instance : Ord Points := ⟨fun A B => bif A.mask.ble B.mask then bif A.mask.beq B.mask then .eq else .lt else .gt⟩
instance : Inter Points := ⟨fun A B => ⟨A.mask.land B.mask⟩⟩
instance : Union Points := ⟨fun A B => ⟨A.mask.lor B.mask⟩⟩
instance : SDiff Points := ⟨fun A B => ⟨A.mask.xor (A.mask.land B.mask)⟩⟩
instance : HasSubset Points := ⟨fun A B => A ∩ B = A⟩
instance (A B : Points) : Decidable (A ⊆ B) := inferInstanceAs (Decidable (A ∩ B = A))

/-- A finite set of anything else. It is only ever built with its members in increasing order, so that sets with
the same members are equal. -/
structure Set (α : Type) where
  sorted : List α
  deriving DecidableEq, Ord

def insertSorted [Ord α] (x : α) : List α → List α
  | [] => [x]
  | y :: l => match compare x y with
    | .lt => x :: y :: l
    | .eq => y :: l
    | .gt => y :: insertSorted x l

def setOf [Ord α] (l : List α) : Set α := ⟨l.foldr insertSorted []⟩

instance [Ord α] : Sets (Set α) α where
  members := Set.sorted
  ofList := setOf

instance [Ord α] [Ord β] : Ord (α × β) := lexOrd
instance [Ord α] : Union (Set α) := ⟨fun S T => setOf (S.sorted ++ T.sorted)⟩
instance [Ord α] [DecidableEq α] : Inter (Set α) := ⟨fun S T => ⟨S.sorted.filter (· ∈ T)⟩⟩
instance [Ord α] [DecidableEq α] : SDiff (Set α) := ⟨fun S T => ⟨S.sorted.filter (· ∉ T)⟩⟩
instance [Ord α] : HasSubset (Set α) := ⟨fun S T => ∀ x ∈ S, x ∈ T⟩
instance [Ord α] [DecidableEq α] (S T : Set α) : Decidable (S ⊆ T) := inferInstanceAs (Decidable (∀ x ∈ S, x ∈ T))

/-- A concept class: some subsets of the points `X = {0, ..., width - 1}`. -/
structure Class where
  width : Nat
  concepts : Set Points
  deriving DecidableEq, Ord

def Class.X (H : Class) : Points := ⟨2 ^ H.width - 1⟩
instance : Collection Class Points := ⟨fun H => H.concepts.sorted⟩

def classOf (width : Nat) (concepts : List (List Nat)) : Class := ⟨width, setOf (concepts.map pointsOf)⟩


-- with: ∆
/-- The symmetric difference. -/
class SymmetricDifference (σ : Type) where
  apply : σ → σ → σ
infixl:65 " ∆ " => SymmetricDifference.apply
instance : SymmetricDifference Points := ⟨fun A B => ⟨A.mask.xor B.mask⟩⟩
instance [Ord α] [DecidableEq α] : SymmetricDifference (Set α) := ⟨fun S T => (S \ T) ∪ (T \ S)⟩


/-- The greatest of some numbers, or `ifNone` if there are none. -/
def greatest [Max α] [OfNat α 0] (l : List α) (ifNone : α := 0) : α :=
  match l with
  | [] => ifNone
  | a :: l => l.foldl max a


/-- The least of some numbers, or `ifNone` if there are none. -/
def least [Min α] [OfNat α 0] (l : List α) (ifNone : α := 0) : α :=
  match l with
  | [] => ifNone
  | a :: l => l.foldl min a


def sum [Add α] [OfNat α 0] (l : List α) : α := l.foldl (· + ·) 0


/-- 1 for yes, and 0 for no. -/
macro:max "indicator " p:term:max : term => `(if $p then (1 : Nat) else 0)


def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

/-- The binomial coefficient. -/
def comb (n k : Int) : Nat :=
  if 0 ≤ k ∧ k ≤ n then factorial n.toNat / (factorial k.toNat * factorial (n - k).toNat) else 0


/-- The numbers from `a` on and below `b`. -/
def range (a b : Nat) : List Nat := List.range' a (b - a)


/-- The integers from `a` on and below `b`. -/
def integers (a b : Int) : List Int := (List.range (b - a).toNat).map fun (i : Nat) => a + i


-- with: Rat
instance : Ord Rat := ⟨fun a b => compareOfLessAndEq a b⟩


/-- A rational number, or `∞`, which is above them all. -/
inductive Extended where
  | finite (value : Rat)
  | infinity
  deriving DecidableEq, Ord, Inhabited
notation "∞" => Extended.infinity

def Extended.atMost : Extended → Extended → Bool
  | finite a, finite b => a ≤ b
  | _, ∞ => true
  | ∞, finite _ => false

instance : OfNat Extended n := ⟨.finite n⟩
instance : LE Extended := ⟨fun a b => a.atMost b⟩
instance : LT Extended := ⟨fun a b => ¬ b ≤ a⟩
instance : DecidableLE Extended := fun a b => inferInstanceAs (Decidable (a.atMost b))
instance : DecidableLT Extended := fun a b => inferInstanceAs (Decidable (¬ b ≤ a))
instance : Max Extended := maxOfLe
instance : Min Extended := minOfLe
instance : Add Extended := ⟨fun | .finite a, .finite b => .finite (a + b) | _, _ => ∞⟩


/-- Every way to leave out some items of a list. -/
def sublists : List α → List (List α)
  | [] => [[]]
  | x :: l => (sublists l).flatMap fun s => [s, x :: s]


def subsets [Sets σ α] (S : σ) : List σ := (sublists (members S)).map Sets.ofList


/-- Every way to keep `k` items of a list. -/
def combinations : List α → Nat → List (List α)
  | _, 0 => [[]]
  | [], _ + 1 => []
  | x :: l, k + 1 => (combinations l k).map (x :: ·) ++ combinations l (k + 1)


def subsetsOfSize [Sets σ α] (S : σ) (k : Nat) : List σ := (combinations (members S) k).map Sets.ofList


/-- The nonempty subclasses of `H`, on its points. -/
def subclasses (H : Class) : List Class := [⟨H.width, ⟨l⟩⟩ | l ∈ sublists (members H), if l ≠ []]


-- with: default
instance : Inhabited Points := ⟨∅⟩
instance : Inhabited (Set α) := ⟨⟨[]⟩⟩
instance : Inhabited Class := ⟨⟨0, ∅⟩⟩


/-- A function on a finite set, as its table. `f⟦a⟧` is its value at `a`. -/
structure Map (α β : Type) where
  table : List (α × β)
  deriving DecidableEq, Ord

instance : Inhabited (Map α β) := ⟨⟨[]⟩⟩

def Map.apply [DecidableEq α] [Inhabited β] (f : Map α β) (a : α) : β := (f.table.lookup a).getD default
macro:max f:term:max noWs "⟦" a:term "⟧" : term => `(Map.apply $f $a)


def tables (values : List β) : List α → List (List (α × β))
  | [] => [[]]
  | a :: keys => [(a, b) :: rest | rest ∈ tables values keys, b ∈ values]

/-- Every function from `A` to `B`. -/
def maps [Collection σ α] [Collection τ β] (A : σ) (B : τ) : List (Map α β) :=
  (tables (members B) (members A)).map Map.mk


/-- Every way to give the keys different places. -/
def placings : List α → List Nat → List (List (α × Nat))
  | [], _ => [[]]
  | a :: keys, places => [(a, i) :: rest | i ∈ places, rest ∈ placings keys (places.erase i)]

/-- Every listing `r` of `A`: `r⟦a⟧` is the place of `a`, from 0. -/
def orders [Collection σ α] (A : σ) : List (Map α Nat) := (placings (members A) (List.range (len A))).map Map.mk


/-- Some sets as a class, on the points up to the largest that they or `A` hold. -/
def asClass (S : Set Points) (A : Points) : Class := ⟨(S.sorted.foldl (· ∪ ·) A).mask.log2 + 1, S⟩


/-- The concepts that show the pattern `p` on `A`. -/
def given (H : Class) (A p : Points) : Class := ⟨H.width, ⟨(members H).filter fun h => h ∩ A = p⟩⟩


/-- The trace on `A`, whose points are numbered afresh in order. -/
def trace (H : Class) (A : Points) : Class :=
  ⟨len A, setOf [pointsOf [(members A).idxOf x | x ∈ h ∩ A] | h ∈ H]⟩


/-- One point for each concept, and one concept for each distinct column. -/
def dual (H : Class) : Class :=
  ⟨len H, setOf [pointsOf [row.2 | row ∈ (members H).zipIdx, if x ∈ row.1] | x ∈ H.X]⟩


/-- `H` with the labels of the points of `A` complemented. -/
def flip (H : Class) (A : Points) : Class := ⟨H.width, setOf [h ∆ (A ∩ H.X) | h ∈ H]⟩


/-- Every union of a concept of `G` with one of `H`, whose points are placed after those of `G`. -/
def product (G H : Class) : Class :=
  ⟨G.width + H.width, setOf [g ∪ pointsOf [G.width + x | x ∈ h] | h ∈ H, g ∈ G]⟩


/-- All that `combine` makes of one or more concepts. -/
def closure (combine : Points → Points → Points) (H : Class) : Class :=
  ⟨H.width, (members H).foldl (fun S h => setOf (h :: [combine g h | g ∈ S]) ∪ S) ∅⟩


def intersections (H : Class) : Class := closure (· ∩ ·) H


def unions (H : Class) : Class := closure (· ∪ ·) H


inductive Tree where
  | leaf
  | node (point : Nat) (if0 if1 : Tree)


/-- For each leaf, the points that the way to it labels 0, and those that it labels 1. -/
def branches : Tree → Set (Points × Points)
  | .leaf => {(∅, ∅)}
  | .node x if0 if1 =>
    setOf [(way.1 ∪ {x}, way.2) | way ∈ branches if0] ∪ setOf [(way.1, way.2 ∪ {x}) | way ∈ branches if1]


/-- A recursive definition passes on `fuel`, less 1, so that Lean sees it end. No evaluation can use up this much. -/
abbrev plenty : Nat := 1000000000000000000
