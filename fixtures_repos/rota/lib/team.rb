class Team
  def initialize(members)
    @member = members
  end

  def on_call(week)
    @members.rotate(week).first
  end
end
