class Till
  def share(amount, people)
    amount / people
  end
end
